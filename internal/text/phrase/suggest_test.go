package phrase

import "testing"

func TestHint(t *testing.T) {
	for name, want := range map[string]string{
		"cluade":  `did you mean "claude"?`,
		"CODEX":   `did you mean "codex"?`,
		"toaster": "choose from claude, codex",
	} {
		if got := Hint(name, []string{"claude", "codex"}); got != want {
			t.Errorf("Hint(%q) = %q, want %q", name, got, want)
		}
	}
}
