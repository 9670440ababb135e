package plain

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// FuzzLine holds that what is printed can neither steer a terminal nor overflow its place.
func FuzzLine(f *testing.F) {
	f.Add("a\x1b[31m日本\x1b]0;b\a\r\n\u202e👩‍💻\xff", uint8(5))
	f.Fuzz(func(t *testing.T, text string, width uint8) {
		line := Line(text, int(width))
		for _, shown := range []string{Text(text), line} {
			if !utf8.ValidString(shown) || strings.ContainsFunc(shown, func(r rune) bool { return printable(r) < 0 }) {
				t.Fatalf("got %q", shown)
			}
		}
		if ansi.StringWidth(line) > int(width) || strings.Contains(line, "\n") {
			t.Fatalf("got %q", line)
		}
	})
}
