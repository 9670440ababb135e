package plain

import "testing"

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
