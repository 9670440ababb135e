// Package plain makes text from agents and files safe to print on a terminal.
package plain

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Text drops escape sequences, and every control character but newline and tab.
func Text(s string) string {
	if !strings.ContainsFunc(s[visibleASCII(s):], needsCare) {
		return s
	}
	return strings.Map(printable, ansi.Strip(strings.ToValidUTF8(s, "\uFFFD")))
}

// Spelt gives a line of code with each character that Text would drop spelt out,
// since a reviewer must see all of it. Only the CR of a line's end is dropped.
func Spelt(line string) string {
	var spelt strings.Builder
	for _, r := range strings.TrimSuffix(line, "\r") {
		if printable(r) < 0 {
			fmt.Fprintf(&spelt, "<%U>", r)
		} else {
			spelt.WriteRune(r)
		}
	}
	return spelt.String()
}

// Line returns Text on one line of at most width cells.
func Line(s string, width int) string {
	// Most lines begin with single-spaced ASCII, in which a byte is a cell.
	if head := s[:min(len(s), max(0, width)+2)]; width > 0 && len(head) > width+1 && isTidy(head) {
		return head[:width-1] + "…"
	}
	// Cutting first keeps the cost flat however long the text is.
	s = s[:min(len(s), 16*width+256)]
	return ansi.Truncate(strings.Join(strings.Fields(Text(s)), " "), width, "…")
}

func isTidy(s string) bool {
	return visibleASCII(s) == len(s) && s[0] != ' ' && !strings.Contains(s, "  ")
}

// visibleASCII counts the bytes at the start of s that are a space or an ASCII glyph.
func visibleASCII(s string) int {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return i
		}
	}
	return len(s)
}

func needsCare(r rune) bool { return r == utf8.RuneError || printable(r) < 0 }

func printable(r rune) rune {
	if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
		return -1
	}
	return r
}

// Clip cuts a text that is longer than a number of bytes, and marks the cut.
func Clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
