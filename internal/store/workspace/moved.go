package workspace

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
)

func (r Run) movedFile() string      { return filepath.Join(r.Dir, "moved") }
func (r Run) unsurveyedFile() string { return filepath.Join(r.Dir, "unsurveyed") }

// MarkMoved says that the run has come from another clone. Its snapshots have only
// the files that it changed, and of those they lack the ones given.
func (r Run) MarkMoved(lacking []string) error {
	if err := files.Replace(r.movedFile(), []byte(strings.Join(lacking, "\x00")), 0o600); err != nil {
		return err
	}
	return files.Replace(r.unsurveyedFile(), nil, 0o600)
}

// Moved returns what MarkMoved was told, if it was called.
func (r Run) Moved() (lacking []string, moved bool) {
	raw, err := os.ReadFile(r.movedFile())
	return strings.Split(string(raw), "\x00"), err == nil
}

// Unsurveyed reports that no snapshot has yet been taken of this clone's own files.
func (r Run) Unsurveyed() bool { return files.Exists(r.unsurveyedFile()) }

// MarkSurveyed ends that.
func (r Run) MarkSurveyed() error { return os.Remove(r.unsurveyedFile()) }

// Superseded reports that another run has had the workspace since this one.
func (w *Workspace) Superseded(r Run) bool {
	current, _ := os.ReadFile(w.Path(LoopIDMarker))
	return len(current) > 0 && string(current) != r.ID
}
