package parallel

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/store/queue"
)

func TestWriteFollowsNoLinkOutOfItsFolder(t *testing.T) {
	dir, own := t.TempDir(), filepath.Join(t.TempDir(), "a.md")
	testkit.Write(t, own, "mine", 0o644)
	testkit.Write(t, filepath.Join(dir, "docs", "a.md"), "old", 0o644)
	for name, c := range map[string]struct {
		to, path string
		written  bool
	}{
		"out":    {filepath.Dir(own), "out/a.md", false},
		"in":     {"docs", "in/a.md", true},
		"b.md":   {own, "b.md", true},
		".ralph": {t.TempDir(), ".ralph/queued/1/a.md", true},
	} {
		if err := os.Symlink(c.to, filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
		err := Write(dir, queue.Spec{{Path: c.path, Data: []byte("frozen")}})
		if got := testkit.Read(t, filepath.Join(dir, c.path)); (err == nil) != c.written || (got == "frozen") != c.written {
			t.Errorf("%s reads %q: %v", c.path, got, err)
		}
	}
	if got := testkit.Read(t, own); got != "mine" {
		t.Errorf("the user's file reads %q", got)
	}
}
