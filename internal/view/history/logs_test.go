package history

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestATailThatFallsBehindGoesOnAtTheStartOfALine(t *testing.T) {
	tail := Tail{Path: filepath.Join(t.TempDir(), "log"), Most: 8}
	var log string
	for _, step := range []struct{ gained, want string }{
		{"one\ntw", "one\ntw"},
		{"", ""},
		{"o\nthree\nfour\n", "\nfour\n"},
		{"a very long line", ""},
		{" ends\nx", "\nx"},
	} {
		log += step.gained
		var got strings.Builder
		if err := cmp.Or(os.WriteFile(tail.Path, []byte(log), 0o600), tail.CopyNew(&got)); err != nil || got.String() != step.want {
			t.Errorf("after %q: got %q and %v, want %q", step.gained, got.String(), err, step.want)
		}
	}
}
