package git

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v4"

	"github.com/ralph/ralph/internal/sys/files"
)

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

const lockOwner = "held-by-ralph"

func (r *Repo) indexLock() string { return r.indexFile() + ".lock" }

func (r *Repo) ownsIndexLock() bool {
	owner, _ := os.Readlink(r.indexLock())
	return owner == lockOwner
}

// takeIndexLock makes the lock a symlink where it can. Git respects that as it
// does its own, and ralph can tell one that it left when killed from the user's.
func takeIndexLock(lock string) error {
	if target, _ := os.Readlink(lock); target == lockOwner || os.Symlink(lockOwner, lock) == nil {
		return nil
	}
	file, err := os.OpenFile(lock, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	return file.Close()
}

// lockPatience is how long a git that is at work is given to release a lock.
func lockPatience() backoff.BackOff {
	return backoff.WithMaxRetries(backoff.NewConstantBackOff(50*time.Millisecond), 100)
}

// Locked returns a *TroubleError for a lock that would stop a commit, and that does not go away.
func (r *Repo) Locked() error {
	locks := []string{r.indexLock()}
	// The locks of a fast-forward that was killed are cleared when it is resumed.
	if !r.pendingForward().exists() {
		branch := strings.TrimPrefix(firstLine(filepath.Join(r.GitDir, "HEAD")), "ref: ")
		locks = append(locks, filepath.Join(r.GitDir, "HEAD.lock"), filepath.Join(r.CommonDir, branch+".lock"))
	}
	return backoff.Retry(func() error {
		for _, lock := range locks {
			if owner, _ := os.Readlink(lock); owner != lockOwner && files.Exists(lock) {
				return staleLock(lock)
			}
		}
		return nil
	}, lockPatience())
}

func staleLock(lock string) error {
	return &TroubleError{Cause: "the repository is locked", Cure: "if no git is running, delete " + lock}
}
