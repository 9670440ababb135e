package workspace

import (
	"context"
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

type mirroring struct{}

// ForMirror returns a context with which a working tree may be locked though its run is away.
func ForMirror(ctx context.Context) context.Context { return context.WithValue(ctx, mirroring{}, true) }

// RefuseAway fails if other machines have the run, unless ctx is from [ForMirror].
func (w *Workspace) RefuseAway(ctx context.Context) error {
	if ctx.Value(mirroring{}) != nil || !w.Away() {
		return nil
	}
	return fmt.Errorf("the workers have %s until it is done or has failed; `ralph queue list` shows that, and `ralph queue stop` brings it back sooner", filepath.Base(w.State))
}
