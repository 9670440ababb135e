package tui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/live"
)

// A tone is a way of showing text.
type tone struct {
	color                ansi.BasicColor
	bold, faint, reverse bool
}

var (
	normal = tone{}
	strong = tone{bold: true}
	dim    = tone{faint: true}
	accent = tone{color: ansi.Cyan}
	active = tone{color: ansi.Cyan, bold: true}
	topic  = tone{color: ansi.Magenta}
	good   = tone{color: ansi.Green}
	warn   = tone{color: ansi.Yellow}
	bad    = tone{color: ansi.Red}
)

func (t tone) reversed() tone { return tone{color: t.color, bold: true, reverse: true} }

func (t tone) render(text string) string {
	style := lipgloss.NewStyle().Bold(t.bold).Faint(t.faint).Reverse(t.reverse)
	if t.color != normal.color {
		style = style.Foreground(t.color)
	}
	return style.Render(text)
}

// A span is text that is safe to print. All that is drawn is made of spans,
// and only [in] makes them from outside text, so no agent can send an escape.
type span struct {
	tone tone
	text string
}

var flattener = strings.NewReplacer("\n", " ", "\t", "    ")

func in(t tone, text string) span {
	return span{t, flattener.Replace(plain.Text(text[:min(len(text), live.LongestLine)]))}
}

func blank(width int) span { return span{normal, strings.Repeat(" ", max(0, width))} }

// A row is one line of the screen, or a part of one.
type row []span

func (r row) width() (cells int) {
	for _, s := range r {
		cells += ansi.StringWidth(s.text)
	}
	return cells
}

// cut shortens a row to at most a width.
func (r row) cut(width int) row {
	if r.width() <= width {
		return r
	}
	var kept row
	for _, s := range r {
		cells := ansi.StringWidth(s.text)
		if cells >= width {
			return append(kept, span{s.tone, ansi.Truncate(s.text+"  ", max(0, width), "…")})
		}
		kept, width = append(kept, s), width-cells
	}
	return kept
}

// fit makes a row exactly a width.
func (r row) fit(width int) row {
	r = r.cut(width)
	return append(slices.Clip(r), blank(width-r.width()))
}

// spread sets one row against the left edge and another against the right.
func spread(left, right row, width int) row {
	right = right.cut(width)
	if right.width() == 0 {
		return left.fit(width)
	}
	return slices.Concat(left.fit(width-right.width()-1), row{blank(1)}, right).cut(width)
}

func (r row) render() string {
	var text strings.Builder
	for _, s := range r {
		if s.tone == normal {
			text.WriteString(s.text)
		} else if s.text != "" {
			text.WriteString(s.tone.render(s.text))
		}
	}
	return text.String()
}

// wrap breaks text of any number of lines into rows.
func wrap(t tone, text string, width int) (rows []row) {
	text = strings.ReplaceAll(plain.Text(text), "\t", "    ")
	for part := range strings.SplitSeq(ansi.Wrap(text, max(1, width), ""), "\n") {
		rows = append(rows, row{in(t, part)})
	}
	return rows
}

// ticking is the age of what goes on, in steps that spare a quiet run most redrawing.
func ticking(d time.Duration) string {
	const step = 5 * time.Second
	if d > step {
		d = d.Truncate(step)
	}
	return age(d)
}

// age drops the seconds after a minute.
func age(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%ds", max(0, int(d.Seconds())))
	case d < time.Hour:
		return fmt.Sprintf("%dm", int(d.Minutes()))
	}
	return fmt.Sprintf("%dh%02dm", int(d.Hours()), int(d.Minutes())%60)
}

// mark shows an outcome by its shape as well as by its colour.
func mark(outcome history.Outcome) span {
	switch outcome {
	case history.Working:
		return in(active, "● ")
	case history.OK:
		return in(good, "✓ ")
	case history.Failed, history.Blocked:
		return in(bad, "✗ ")
	case history.Interrupted, history.Troubled:
		return in(warn, "! ")
	}
	return in(dim, "○ ")
}
