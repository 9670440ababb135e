package proc

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/ralph/ralph/internal/sys/statcache"
)

// A Witness outlives this program if it is killed, to note when that was, and
// when the last of the children that it left had gone. It is a shell that waits
// for two pipes to close: one that only we hold, and one that the children inherit.
type Witness struct {
	cmd          *exec.Cmd
	ours, shared *os.File
	// spare is the last child's record, kept for the next: making and removing
	// a file is among the dearest things that a turn does.
	spare atomic.Pointer[record]
}

const (
	witnessScript = `read x; : >"$1"; read x <&3; : >"$2"`
	calledFile    = "witness"
	killedFile    = "killed"
	goneFile      = "gone"
	// witnessFD is above the numbers that shell scripts use for themselves.
	witnessFD = 19
)

// StartWitness starts one that will write in dir, in place of any earlier one.
func StartWitness(dir string) (*Witness, error) {
	killed, gone := filepath.Join(dir, killedFile), filepath.Join(dir, goneFile)
	os.Remove(killed)
	os.Remove(gone)
	first, ours, firstErr := os.Pipe()
	second, shared, secondErr := os.Pipe()
	defer closeAll([]*os.File{first, second})
	w := &Witness{ours: ours, shared: shared, cmd: &exec.Cmd{
		Path: "/bin/sh", Args: []string{"sh", "-c", witnessScript, "ralph-witness", killed, gone}, Dir: "/", Env: []string{},
		Stdin: first, ExtraFiles: []*os.File{second}, SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}}
	err := errors.Join(firstErr, secondErr, os.WriteFile(filepath.Join(dir, calledFile), nil, 0o600))
	if err == nil {
		err = w.cmd.Start()
	}
	if err != nil {
		closeAll([]*os.File{ours, shared})
		return nil, err
	}
	return w, nil
}

// Dismiss ends a witness that has had nothing to see. It may be nil.
func (w *Witness) Dismiss() {
	if w != nil {
		_ = w.cmd.Process.Kill()
		_ = w.cmd.Wait()
		closeAll([]*os.File{w.ours, w.shared})
		w.spare.Swap(nil).remove()
	}
}

// takeSpare returns a cleared record in dir, or nil.
func (w *Witness) takeSpare(dir string) *record {
	if w == nil {
		return nil
	}
	r := w.spare.Swap(nil)
	if r != nil && !r.isIn(dir) {
		r.remove()
		return nil
	}
	return r
}

// retire keeps or removes the record of a child that has left nothing running.
func (w *Witness) retire(r *record) {
	if w == nil || r == nil || !r.clear() || !w.spare.CompareAndSwap(nil, r) {
		r.remove()
	}
}

// extraFiles is what a child must inherit to be watched.
func (w *Witness) extraFiles() []*os.File {
	if w == nil {
		return nil
	}
	const firstExtra = 3
	return append(make([]*os.File, witnessFD-firstExtra), w.shared)
}

// Testimony is what a Witness saw, by the clock that stamps files. What it has
// not seen, because that has not happened or it was killed too, is zero.
type Testimony struct {
	// Called is false if there was no witness.
	Called       bool
	Killed, Gone time.Time
}

// ReadTestimony returns what the last witness wrote in dir. In a copy of the
// folder there is none, because copying gives every inode a new date.
func ReadTestimony(dir string) Testimony {
	called, err := statcache.Stat(filepath.Join(dir, calledFile))
	if err != nil || called.Changed != called.Modified {
		return Testimony{}
	}
	return Testimony{true, modified(filepath.Join(dir, killedFile)), modified(filepath.Join(dir, goneFile))}
}

func modified(path string) time.Time {
	if info, err := os.Stat(path); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}
