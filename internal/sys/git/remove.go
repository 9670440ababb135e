package git

import (
	"errors"
	"fmt"

	"github.com/ralph/ralph/internal/sys/files"
)

// RemoveOptions says how RemoveWorktree treats work that exists nowhere else.
type RemoveOptions struct {
	// Force removes the worktree in spite of such work.
	Force bool
	// Ref, under refs/ralph/, is where that work is saved first.
	Ref string
	// KeepBranch leaves the branch, so its commits are no such work.
	KeepBranch bool
}

// RemoveWorktree deletes a worktree that AddWorktree made, and its branch. It
// reports whether it saved anything on the ref. Unless forced it fails with an
// *UncommittedError or an *UnmergedError. Ignored files go unsaved.
func (r *Repo) RemoveWorktree(path string, options RemoveOptions) (saved bool, err error) {
	w, err := r.findWorktree(path)
	if path = files.RealPath(path); errors.Is(err, errNoWorktree) && (!files.Exists(path) || r.claimed(path)) {
		return false, r.discardFolder(path)
	}
	if err != nil {
		return false, err
	}
	if !w.origin.Leaving && !r.claimed(w.Path) {
		if !w.Present() && r.movedTo(w) != "" {
			return false, fmt.Errorf("the worktree %s has lost touch with the repository; run `git worktree repair`", r.movedTo(w))
		}
		if saved, err = r.secureWork(w, options); err != nil {
			return false, err
		}
	}
	w.origin.Leaving, w.origin.KeepBranch = true, options.KeepBranch || w.origin.Leaving && w.origin.KeepBranch
	if err := originOf(w.GitDir).write(w.origin); err != nil {
		return saved, err
	}
	folder, err := r.claimFolder(w.Path)
	if err != nil {
		return saved, err
	}
	return saved, errors.Join(r.discardFolder(w.Path+scratchSuffix), folder.discard())
}

// secureWork refuses to lose a worktree's work, or else saves it.
func (r *Repo) secureWork(w Worktree, options RemoveOptions) (saved bool, err error) {
	work, err := r.workIn(w)
	if err != nil {
		return false, err
	}
	branch, err := r.Tip(w.Branch)
	if err != nil {
		return false, err
	}
	onBranch := options.KeepBranch && branch == work.tip
	switch {
	case options.Force:
	case len(work.loose) > 0:
		return false, &UncommittedError{w.Branch, w.Path, work.loose}
	case len(work.commits) > 0 && !onBranch:
		return false, &UnmergedError{w.Branch, w.Path, len(work.commits)}
	}
	if err := r.keepSubmoduleCommits(work); err != nil {
		return false, err
	}
	switch {
	case len(work.loose) == 0 && (len(work.commits) == 0 || onBranch) && branch == work.tip && !work.editedCopy(w):
		return false, nil
	case work.tree == nil:
		return true, r.setRef(options.Ref, work.tip)
	}
	now, err := work.tree.Capture("")
	if err == nil {
		now, err = work.tree.withLargeFiles(now, everything)
	}
	if err != nil {
		return false, err
	}
	return true, work.tree.saveAll(now, options.Ref, fmt.Sprintf("ralph: the worktree of %s, as removed", w.Branch), branch)
}

func (work worktreeWork) editedCopy(w Worktree) bool {
	for path, c := range w.origin.Copies {
		if work.tree != nil && work.tree.FingerprintAt(path) != c.Content {
			return true
		}
	}
	return false
}
