package git

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lists"
)

// A forward is a fast-forward of the checkout. It is noted before it begins,
// and each of its steps can be done twice, which `git merge` cannot offer.
type forward struct{ Branch, Worktree, From, To string }

func (r *Repo) pendingForward() note[forward] { return noteIn[forward](r.GitDir, "forward") }

func (r *Repo) fastForward(f forward) error {
	if head, err := r.Head(); err != nil || head != f.From {
		return cmp.Or(err, errHeadMoved)
	}
	return r.runForward(f, false)
}

func (r *Repo) resumeForward() error {
	f, found, err := r.pendingForward().read()
	if !found {
		return err
	}
	head, err := r.Head()
	if err != nil {
		return err
	}
	if head != f.From {
		r.pendingForward().remove()
		return nil
	}
	if err := r.dropBranchLock(f.To); err != nil {
		return err
	}
	return r.runForward(f, true)
}

// dropBranchLock clears the locks of a git that was killed while it moved the
// branch to commit. That they name the commit proves whose they are.
func (r *Repo) dropBranchLock(commit string) error {
	branch, err := r.Branch()
	locks := []string{filepath.Join(r.GitDir, "HEAD.lock"), filepath.Join(r.CommonDir, branchRefs+branch+".lock")}
	if slices.ContainsFunc(locks, func(lock string) bool {
		text, _ := os.ReadFile(lock)
		return strings.TrimSpace(string(text)) == commit
	}) {
		os.Remove(locks[0])
		os.Remove(locks[1])
	}
	return err
}

func (r *Repo) runForward(f forward, resumed bool) error {
	return locked(r.GitDir, "forward", func() error { return r.runForwardLocked(f, resumed) })
}

func (r *Repo) runForwardLocked(f forward, resumed bool) error {
	changes, err := r.changes(f.From, f.To)
	if err != nil || f.From == f.To {
		return err
	}
	err = r.editIndex(func(x scratchIndex) error {
		overlap, err := r.inTheWay(changes)
		if err != nil {
			return err
		}
		if resumed {
			overlap = pathsOf(lists.Filter(picked(changes, newPathSet(overlap).has), func(c change) bool { return !r.halfDone(c) }))
		}
		if len(overlap) > 0 {
			return &OverlapError{f.Branch, f.Worktree, overlap}
		}
		if err := r.pendingForward().write(f); err != nil {
			return err
		}
		if err := r.followSubmodules(changes); err != nil {
			return err
		}
		return x.checkOut(changes)
	})
	if err != nil {
		return err
	}
	if err := r.moveHead(f.From, f.To, mergeReason+f.Branch); err != nil {
		return err
	}
	r.pendingForward().remove()
	return nil
}

// mergeReason begins the line that a merge leaves in the reflog.
const mergeReason = "ralph: merge "

// moveHead moves the current branch, provided that it is still at from.
func (r *Repo) moveHead(from, to, reason string) error {
	if to == "" {
		return r.git("update-ref", "-m", reason, "-d", "HEAD", from).run()
	}
	return r.git("update-ref", "-m", reason, "HEAD", to, from).run()
}

// checkOut makes changes in the index and on disk, through the user's filters.
func (x scratchIndex) checkOut(changes []change) error {
	r := x.repo
	var written []string
	for _, c := range changes {
		if c.to.exists() {
			written = append(written, c.path)
		} else {
			r.removeFile(c.path)
		}
	}
	if err := x.set(changes); err != nil {
		return err
	}
	return x.git("checkout-index", "--force", "--index", "-z", "--stdin").withRecords(written).run()
}
