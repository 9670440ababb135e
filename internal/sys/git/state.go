package git

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ralph/ralph/internal/sys/files"
)

// A note is a small JSON file in a git directory. Most say what a call is
// about to do, so that the same call can finish it after a crash.
type note[T any] string

func noteIn[T any](gitDir, name string) note[T] {
	return note[T](filepath.Join(gitDir, "ralph-"+name+".json"))
}

func (n note[T]) read() (value T, found bool, err error) {
	err = files.ReadJSON(string(n), &value)
	if errors.Is(err, os.ErrNotExist) {
		return value, false, nil
	}
	if err != nil {
		return value, false, fmt.Errorf("reading %s: %w", n, err)
	}
	return value, true, nil
}

func (n note[T]) write(value T) error {
	return files.ReplaceJSON(string(n), value)
}

func (n note[T]) exists() bool { return files.Exists(string(n)) }

func (n note[T]) remove() { os.Remove(string(n)) }

// locked runs do while no other goroutine or ralph holds the lock of that
// name. The kernel frees it when its holder dies.
func locked(gitDir, name string, do func() error) error {
	unlock, err := files.Lock(filepath.Join(gitDir, "ralph-"+name+".flock"))
	if err != nil {
		return err
	}
	defer unlock()
	return do()
}

// changing runs do as the only ralph that is changing this checkout's branch
// or index, once any fast-forward that was cut short has been finished.
func (r *Repo) changing(do func() error) error {
	return locked(r.GitDir, "checkout", func() error {
		if err := r.Unfinished(); err != nil {
			return err
		}
		if err := r.resumeForward(); err != nil {
			return err
		}
		// Only the holder of this lock takes the index's, so one that is ralph's is what a KILL left.
		if r.ownsIndexLock() {
			os.Remove(r.indexLock())
		}
		return do()
	})
}

// Mend finishes a merge that a KILL has cut short, and frees the index if ralph had that locked.
func (r *Repo) Mend() error {
	if !r.ownsIndexLock() && !r.pendingForward().exists() {
		return nil
	}
	return r.changing(func() error { return nil })
}
