package diff_test

import (
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/text/diff"
)

func TestOf(t *testing.T) {
	// Each character of a text here is a line.
	lines := func(text string) string { return strings.Join(strings.Split(text, ""), "\n") }
	for name, c := range map[string]struct{ old, now, want string }{
		"no change":              {"ab", "ab", ""},
		"a removal":              {"ab", "", "-a|-b"},
		"an addition":            {"", "a", "+a"},
		"a short text is whole":  {"abcdefg", "abcdefG", " a| b| c| d| e| f|-g|+G"},
		"a long one is in hunks": {"abcdefghijklmnop", "Abcdefghijklmno", "-a|+A| b| c| d|…| m| n| o|-p"},
		"a change of order":      {"abc", "bca", "-a| b| c|+a"},
	} {
		if got := strings.ReplaceAll(diff.Of(lines(c.old), lines(c.now)), "\n", "|"); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
