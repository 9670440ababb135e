package workspace

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/ralph/ralph/internal/sys/files"
)

// launched is when this process began. A stop file that is older was meant for
// an earlier run.
var launched = time.Now()

// A Holder describes the process that is running in a working tree.
type Holder struct {
	PID     int       `json:"pid"`
	Started time.Time `json:"started"`
	Prompt  string    `json:"prompt"`
	Run     string    `json:"loop_id"`
}

// A BusyError says that another run has the working tree.
type BusyError struct{ Holder Holder }

func (e *BusyError) Error() string {
	if e.Holder.Run == "" {
		return "another ralph is at work in this checkout; try again in a moment"
	}
	return fmt.Sprintf("another run (%s, pid %d) is working in this checkout; wait for it, or stop it with `ralph stop%s`",
		e.Holder.Run, e.Holder.PID, Selector(e.Holder.Run))
}

// Who names the holder for a person.
func (e *BusyError) Who() string { return cmp.Or(e.Holder.Run, "another ralph") }

// A Lock gives one run the working tree. The kernel frees it when the process
// dies, so it is never stale.
type Lock struct {
	workspace *Workspace
	file      *flock.Flock
	markers   map[string]string
}

func (w *Workspace) lockFile() string   { return filepath.Join(w.State, "lock") }
func (w *Workspace) holderFile() string { return filepath.Join(w.State, "holder") }

// Lock takes the working tree. If it is busy, Lock returns a *BusyError, or
// with wait set tries until ctx ends.
func (w *Workspace) Lock(ctx context.Context, wait bool) (*Lock, error) {
	// Holder takes a shared lock for an instant. Retry briefly, so as not to
	// mistake that for a live run.
	const glance, retry = 300 * time.Millisecond, 20 * time.Millisecond
	if err := w.RefuseAway(); err != nil {
		return nil, err
	}
	if err := errors.Join(w.reattach(), w.refuseGone(), os.MkdirAll(w.State, 0o700)); err != nil {
		return nil, err
	}
	if !wait {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, glance)
		defer cancel()
	}
	file := flock.New(w.lockFile())
	if _, err := file.TryLockContext(ctx, retry); errors.Is(err, context.DeadlineExceeded) {
		return nil, &BusyError{w.readHolder()}
	} else if err != nil {
		return nil, err
	}
	// A killed run may have left its own holder file.
	os.Remove(w.holderFile())
	os.Remove(w.Path(SuspendMarker))
	if stop, err := os.Lstat(w.Path(StopFile)); err == nil && stop.ModTime().Before(launched) {
		os.Remove(w.Path(StopFile))
	}
	return &Lock{workspace: w, file: file}, nil
}

// Holder returns who has the working tree, or nil if nobody does.
func (w *Workspace) Holder() *Holder {
	if holder, away := w.holderAway(); away {
		return holder
	}
	return w.HolderHere()
}

// HolderHere counts only the processes of this machine.
func (w *Workspace) HolderHere() *Holder {
	probe := flock.New(w.lockFile(), flock.SetFlag(os.O_RDONLY))
	defer probe.Close()
	if free, err := probe.TryRLock(); free || err != nil {
		return nil
	}
	holder := w.readHolder()
	return &holder
}

// IsRunning reports that a process is driving a run in the working tree.
func (w *Workspace) IsRunning(run string) bool {
	holder := w.Holder()
	return holder != nil && holder.Run == run
}

func (w *Workspace) readHolder() (h Holder) {
	// A run that is only starting has not written the file yet.
	_ = files.ReadJSON(w.holderFile(), &h)
	return h
}

// Announce says which run holds the lock, to other processes and in the
// markers that scripts look for.
func (l *Lock) Announce(run Run, prompt string) error {
	holder, err := json.Marshal(Holder{PID: os.Getpid(), Started: time.Now().UTC(), Prompt: prompt, Run: run.ID})
	if err != nil {
		return err
	}
	w := l.workspace
	l.markers = map[string]string{
		w.holderFile():       string(holder),
		w.Path(LockMarker):   string(holder),
		w.Path(EventsMarker): run.EventsFile(),
		w.Path(LoopIDMarker): run.ID,
	}
	return l.writeMarkers()
}

// RestoreMarkers puts the markers back after an agent's clean-up.
func (l *Lock) RestoreMarkers() error {
	if files.Exists(l.workspace.Path(LockMarker)) {
		return nil
	}
	return l.writeMarkers()
}

// RestoreState makes the run's folder again and retakes the lock, if they were
// kept under .ralph/ and an agent's clean-up took them. It reports whether it did.
func (l *Lock) RestoreState(run Run) (restored bool, err error) {
	w := l.workspace
	if w.State != w.Path(gitlessState) || files.Exists(run.Journal()) {
		return false, nil
	}
	if err := run.makeFolders(); err != nil {
		return false, err
	}
	l.file.Close()
	if locked, err := l.file.TryLock(); !locked {
		return false, cmp.Or[error](err, &BusyError{w.readHolder()})
	}
	return true, l.writeMarkers()
}

func (l *Lock) writeMarkers() error {
	err := os.MkdirAll(l.workspace.Path(AgentDir), 0o755)
	for path, text := range l.markers {
		err = errors.Join(err, os.WriteFile(path, []byte(text), 0o600))
	}
	return err
}

// Release frees the working tree.
func (l *Lock) Release() {
	w := l.workspace
	for _, path := range []string{w.Path(LockMarker), w.Path(StopFile), w.Path(OutboxDir), w.Path(WorktreesDir), w.holderFile()} {
		os.Remove(path)
	}
	l.file.Close()
}
