package plain

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"
)

func TestText(t *testing.T) {
	for in, want := range map[string]string{
		"\x1b[2Jred\x1b[0m":      "red",
		"\x1b]0;title\x07é\tb\n": "é\tb\n",
		"a\rb\x07\u009bc\u202e":  "abc",
	} {
		if got := Text(in); got != want {
			t.Errorf("Text(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestLine(t *testing.T) {
	if got := Line("one\n  two three", 9); got != "one two …" {
		t.Errorf("got %q", got)
	}
}

func TestShortCutsChangeNothing(t *testing.T) {
	pieces := []string{"a", "a", "bc", "word ", " ", "\n", "é", "界", "\x1b[1m", "\x7f", "\xff", "\u202e"}
	rapid.Check(t, func(t *rapid.T) {
		s := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 20).Draw(t, "text"), "")
		width := rapid.IntRange(0, 8).Draw(t, "width")
		text := strings.Map(printable, ansi.Strip(strings.ToValidUTF8(s, "\uFFFD")))
		line := ansi.Truncate(strings.Join(strings.Fields(text), " "), width, "…")
		if Text(s) != text || Line(s, width) != line {
			t.Fatalf("got %q and %q, want %q and %q", Text(s), Line(s, width), text, line)
		}
	})
}
