package git

import (
	"errors"
	"fmt"
)

// RemoveOptions says how RemoveWorktree treats work that exists nowhere else.
type RemoveOptions struct {
	// Force removes the worktree in spite of such work.
	Force bool
	// Ref, under refs/ralph/, is where that work is saved first.
	Ref string
}

// RemoveWorktree deletes a worktree that AddWorktree made, and its branch. It
// reports whether it saved anything on the ref. Unless forced it fails with an
// *UncommittedError or an *UnmergedError. Ignored files go unsaved.
func (r *Repo) RemoveWorktree(path string, options RemoveOptions) (saved bool, err error) {
	w, err := r.findWorktree(path)
	if errors.Is(err, errNoWorktree) && (!exists(path) || r.making(realPath(path)).exists()) {
		return false, r.discardFolder(realPath(path))
	}
	if err != nil {
		return false, err
	}
	if !r.making(w.Path).exists() {
		if saved, err = r.secure(w, options); err != nil {
			return false, err
		}
	}
	if err := r.making(w.Path).write(w.Path); err != nil {
		return saved, err
	}
	if err := r.deleteBranch(w); err != nil {
		return saved, err
	}
	return saved, errors.Join(r.discardFolder(w.Path+scratchSuffix), r.discardFolder(w.Path))
}

// discardFolder wipes a folder that is marked as ralph's, and no other.
func (r *Repo) discardFolder(path string) error {
	if !r.making(path).exists() {
		return nil
	}
	if err := r.wipeWorktree(path); err != nil {
		return err
	}
	r.making(path).remove()
	return nil
}

// deleteBranch spares a branch that the user has checked out here.
func (r *Repo) deleteBranch(w Worktree) error {
	if current, err := r.Branch(); err != nil || current == w.Branch {
		return err
	}
	return locked(r.CommonDir, "worktrees", r.git("update-ref", "-d", branchRefs+w.Branch).run)
}

// secure refuses to lose a worktree's work, or else saves it.
func (r *Repo) secure(w Worktree, options RemoveOptions) (saved bool, err error) {
	work, err := r.workIn(w)
	if err != nil {
		return false, err
	}
	switch {
	case options.Force:
	case len(work.loose) > 0:
		return false, &UncommittedError{w.Branch, w.Path, work.loose}
	case len(work.commits) > 0:
		return false, &UnmergedError{w.Branch, w.Path, len(work.commits)}
	}
	branch, err := r.Resolve(branchRefs + w.Branch)
	if err != nil {
		return false, err
	}
	switch {
	case len(work.loose)+len(work.commits) == 0 && branch == work.tip && !work.editedCopy(w):
		return false, nil
	case work.tree == nil:
		return true, r.setRef(options.Ref, work.tip)
	}
	now, err := work.tree.Capture("")
	if err != nil {
		return false, err
	}
	return true, work.tree.saveAll(now, options.Ref, fmt.Sprintf("ralph: the worktree of %s, as removed", w.Branch), branch)
}

func (work worktreeWork) editedCopy(w Worktree) bool {
	for path, c := range w.origin.Copies {
		if work.tree != nil && work.tree.contentOf(path) != c.Content {
			return true
		}
	}
	return false
}
