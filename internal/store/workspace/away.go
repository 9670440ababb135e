package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ralph/ralph/internal/sys/files"
)

// awayFile marks a parallel run that other machines have. It holds the run's id while one is driving it.
func (w *Workspace) awayFile() string { return filepath.Join(w.State, "away") }

// MarkAway keeps every process here from the working tree. Live is the id of the run if it is being driven, or "".
func (w *Workspace) MarkAway(live string) error {
	return files.Replace(w.awayFile(), []byte(live), 0o600)
}

// MarkHome undoes that.
func (w *Workspace) MarkHome() error {
	if err := os.Remove(w.awayFile()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Away reports that mark.
func (w *Workspace) Away() bool { return files.Exists(w.awayFile()) }

func (w *Workspace) holderAway() (_ *Holder, away bool) {
	run, err := os.ReadFile(w.awayFile())
	if len(run) == 0 {
		return nil, err == nil
	}
	return &Holder{Run: string(run)}, true
}

// DespiteAway returns the workspace as one that may be locked though its run is away.
// It is for the process that keeps the mirror of that run.
func (w Workspace) DespiteAway() *Workspace {
	w.despiteAway = true
	return &w
}

// RefuseAway fails if other machines have the run.
func (w *Workspace) RefuseAway() error {
	if w.despiteAway || !w.Away() {
		return nil
	}
	return fmt.Errorf("the workers have %s until it is done or has failed; `ralph queue list` shows that, and `ralph queue stop` brings it back sooner", filepath.Base(w.State))
}
