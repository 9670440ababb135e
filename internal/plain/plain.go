// Package plain makes text from agents and files safe to print on a terminal.
package plain

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// Text drops escape sequences, and every control character but newline and tab.
func Text(s string) string {
	return strings.Map(printable, ansi.Strip(strings.ToValidUTF8(s, "\uFFFD")))
}

// Line returns Text on one line of at most width cells.
func Line(s string, width int) string {
	// Cutting first keeps the cost flat however long the text is.
	s = s[:min(len(s), 16*width+256)]
	return ansi.Truncate(strings.Join(strings.Fields(Text(s)), " "), width, "…")
}

func printable(r rune) rune {
	if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
		return -1
	}
	return r
}
