package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/ralph/ralph/internal/text/plain"
)

// A prompt is a line being typed. With no send it asks how to stop the run.
type prompt struct {
	label  string
	send   func(text string) tea.Cmd
	text   []rune
	cursor int
}

func (p *prompt) insert(text string) {
	// A terminal pastes a line's end as a carriage return.
	runes := []rune(plain.Text(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)))
	p.text, p.cursor = slices.Insert(p.text, p.cursor, runes...), p.cursor+len(runes)
}

func (p *prompt) edit(key tea.KeyPressMsg) {
	switch key.String() {
	case "left":
		p.cursor = max(0, p.cursor-1)
	case "right":
		p.cursor = min(len(p.text), p.cursor+1)
	case "home", "ctrl+a":
		p.cursor = 0
	case "end", "ctrl+e":
		p.cursor = len(p.text)
	case "backspace", "ctrl+h":
		p.erase(max(0, p.cursor-1), p.cursor)
	case "delete":
		p.erase(p.cursor, min(len(p.text), p.cursor+1))
	case "ctrl+w":
		before := strings.TrimRight(string(p.text[:p.cursor]), " ")
		p.erase(len([]rune(before[:strings.LastIndex(before, " ")+1])), p.cursor)
	case "ctrl+u":
		p.erase(0, p.cursor)
	default:
		p.insert(key.Text)
	}
}

func (p *prompt) erase(from, to int) { p.text, p.cursor = slices.Delete(p.text, from, to), from }

// draw slides a long line to the left, to keep the cursor in sight.
func (p *prompt) draw(width int) row {
	label := row{in(active, p.label+" ")}
	if p.send == nil {
		return label
	}
	label = append(label, in(accent, "› "))
	before := in(normal, string(p.text[max(0, p.cursor-width):p.cursor]))
	if over := label.width() + ansi.StringWidth(before.text) + 2 - width; over > 0 {
		before.text = ansi.TruncateLeft(before.text, over+1, "…")
	}
	after := append(slices.Clone(p.text[p.cursor:]), ' ')
	return append(label, before, in(normal.reversed(), string(after[0])), in(normal, string(after[1:])))
}
