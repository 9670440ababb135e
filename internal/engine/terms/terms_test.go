package terms

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/sys/statcache"
)

func TestAFileThatWasHeldBeforeIsHeldAsItNowIs(t *testing.T) {
	dir, names := t.TempDir(), map[string]journal.TermKind{"link.md": journal.Spec, "spec.md": journal.Spec}
	write := func(text string) {
		if err := os.WriteFile(filepath.Join(dir, "spec.md"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("spec.md", filepath.Join(dir, "link.md")); err != nil {
		t.Fatal(err)
	}
	write("one")
	earlier := Hold(dir, names, nil)
	for i, f := range earlier {
		earlier[i].stamp, _ = statcache.Stat(f.path) // as if it were old enough to trust
	}
	write("three")
	for i, f := range Hold(dir, names, earlier) {
		if !earlier[i].Altered() || f.Altered() || f.text() != "three" {
			t.Errorf("%s is held as %q", f.Name, f.text())
		}
		if !f.Holding([]byte("one"), true).Altered() {
			t.Errorf("%s is taken for the one in a snapshot", f.Name)
		}
	}
}
