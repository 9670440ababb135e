package web

import (
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

// FuzzSplitDiff holds that each line of a patch is shown under its own number, whatever it looks like.
func FuzzSplitDiff(f *testing.F) {
	f.Add("a\n-- b\nc\n", "a\n++ b\n@@ -1 +9 @@\ndiff --git a b\nc")
	f.Fuzz(func(t *testing.T, old, now string) {
		if len(old+now) > longestLine/2 || strings.ContainsFunc(old+now, func(r rune) bool { return r != '\n' && (r < ' ' || r > '~') }) {
			return
		}
		files := splitDiff("diff --git a/f b/f\n" + udiff.Unified("a/f", "b/f", old, now))
		if len(files) != 1 || files[0].Name != "f" {
			t.Fatalf("got %+v", files)
		}
		for _, line := range files[0].Lines {
			side := now
			if line.Class == "removed" {
				side = old
			}
			if line.Number > 0 && strings.Split(side, "\n")[line.Number-1] != line.Text[1:] {
				t.Fatalf("%+v is misplaced", line)
			}
		}
	})
}
