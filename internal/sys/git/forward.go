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

// Take moves the branch and its files to a commit. It fails with an *OverlapError
// if that would overwrite uncommitted work.
func (r *Repo) Take(commit string) error {
	return r.changing(func() error {
		at, err := r.Position()
		if err != nil {
			return err
		}
		return r.fastForward(forward{at.Branch, r.Top, at.Commit, commit})
	})
}

// Regain moves HEAD forward to a commit that a reset took it back from. It
// fails with an *OverlapError if a file in the way has been edited since.
func (r *Repo) Regain(at Position, commit string) error {
	return r.changing(func() error {
		if head, err := r.Head(); err != nil || head == commit {
			return err
		}
		return r.runForward(forward{Branch: at.Branch, Worktree: r.Top, From: at.Commit, To: commit}, true)
	})
}
