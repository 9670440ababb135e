package git

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Merged is the result of a merge.
type Merged struct {
	// Commit is what the checkout was moved to. It is "" if the worktree
	// never had anything to merge.
	Commit string
	// Paths lists what the merge changed in the checkout.
	Paths []string
}

type mergeRecord struct{ Tip, From, To string }

// worktreeWork is what a worktree has that the checkout lacks.
type worktreeWork struct {
	// tree is nil if the folder has gone.
	tree      *Repo
	head, tip string
	loose     []string
	commits   []Commit
	// merged is the latest merge that the checkout holds.
	merged mergeRecord
}

// workIn goes by the worktree's HEAD, since an agent may have left the branch.
func (r *Repo) workIn(w Worktree) (work worktreeWork, err error) {
	if work.head, err = r.Head(); err != nil {
		return work, err
	}
	if !w.Present() {
		work.tip, err = r.Tip(w.Branch)
	} else if work.tree, err = r.openWorktree(w.Path); err == nil {
		if work.tip, err = work.tree.Head(); err == nil {
			work.loose, err = work.tree.uncommittedWork()
		}
	}
	if err != nil {
		return work, err
	}
	for _, record := range slices.Backward(w.origin.Merges) {
		if r.Contains(work.head, record.To) {
			work.merged = record
			break
		}
	}
	work.commits, err = r.Log(work.tip, work.head, w.origin.Base, work.merged.Tip)
	return work, err
}

// Unmerged returns what the worktree at path has that this checkout lacks: its
// uncommitted paths, and how many commits.
func (r *Repo) Unmerged(path string) (loose []string, commits int, err error) {
	w, err := r.findWorktree(path)
	if err != nil {
		return nil, 0, err
	}
	work, err := r.workIn(w)
	return work.loose, len(work.commits), err
}

// scratchSuffix names the scratch worktree, beside the one being merged.
const scratchSuffix = ".merge"

// A Check judges a merge in its scratch worktree, which is not yet furnished.
type Check func(scratch *Repo, copyGlobs []string) error

// Merge brings the commits of the worktree at path into this checkout. They are
// replayed on HEAD in a scratch worktree, with their messages and authors.
// If check is not nil it gets that worktree, and its error ends the merge.
// Then the checkout is fast-forwarded, keeping the user's uncommitted work.
// In the files that match the shared globs, only edits of one line conflict.
//
// It fails with an *UncommittedError, a *ConflictError or an *OverlapError, and
// then has changed nothing. The worktree is kept either way. Until it is
// removed, repeating a merge that succeeded gives the same result.
func (r *Repo) Merge(path string, check Check, shared ...string) (merged Merged, err error) {
	err = r.changing(func() error {
		into, err := r.Position()
		if err != nil {
			return err
		}
		for range 3 {
			if merged, err = r.merge(path, into, check, shared); !errors.Is(err, errHeadMoved) {
				break
			}
		}
		return err
	})
	return merged, err
}

var errHeadMoved = errors.New("HEAD kept moving during the merge: try again when it is at rest")

func (r *Repo) merge(path string, into Position, check Check, shared []string) (Merged, error) {
	w, err := r.findWorktree(path)
	if err != nil {
		return Merged{}, err
	}
	work, err := r.workIn(w)
	switch {
	case err != nil:
		return Merged{}, err
	case len(work.loose) > 0:
		return Merged{}, &UncommittedError{w.Branch, w.Path, work.loose}
	case len(work.commits) == 0:
		return r.mergedBy(work.merged)
	}
	if err := cmp.Or(r.keepSubmoduleCommits(work), r.refuseLostSubmodules(w, work)); err != nil {
		return Merged{}, err
	}
	record := mergeRecord{Tip: work.tip, From: work.head}
	if record.To, err = r.prepareMerge(w, work, check, shared); err != nil {
		return Merged{}, err
	}
	if err := r.stillOn(into); err != nil {
		return Merged{}, err
	}
	w.origin.Merges = []mergeRecord{work.merged, record}
	if err := originOf(w.GitDir).write(w.origin); err != nil {
		return Merged{}, err
	}
	if err := r.fastForward(forward{w.Branch, w.Path, record.From, record.To}); err != nil {
		return Merged{}, err
	}
	return r.mergedBy(record)
}

// stillOn allows for a person who has switched branch during a long check.
func (r *Repo) stillOn(was Position) error {
	now, err := r.Position()
	if err != nil || now.Branch == was.Branch {
		return err
	}
	return &TroubleError{
		Cause: fmt.Sprintf("%s moved to %s during a merge into %s, so nothing was merged", r.Top, now, was),
		Cure:  "switch back, and try again",
	}
}

func (r *Repo) mergedBy(record mergeRecord) (Merged, error) {
	paths, err := r.ChangedPaths(record.From, record.To)
	return Merged{record.To, paths}, err
}

// prepareMerge returns the checked commit that the checkout is to move to.
func (r *Repo) prepareMerge(w Worktree, work worktreeWork, check Check, shared []string) (result string, err error) {
	replay, err := r.newReplay(w, work, shared)
	if err != nil {
		return "", err
	}
	if result, err = replay.withoutCheckout(); err != nil || result != "" && check == nil {
		return result, err
	}
	scratch, err := r.newScratch(w.Path+scratchSuffix, cmp.Or(result, work.head))
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, scratch.Close()) }()
	if result == "" {
		if result, err = replay.onto(scratch.Repo); err != nil {
			return "", err
		}
	}
	if check == nil {
		return result, nil
	}
	if err := r.fillScratch(scratch.Repo, w.origin.Copy); err != nil {
		return "", err
	}
	return result, check(scratch.Repo, w.origin.Copy)
}

// Mergeable reports whether the worktree at path has commits, and nothing
// else, and they would merge with no conflict.
func (r *Repo) Mergeable(path string, shared ...string) bool {
	w, err := r.findWorktree(path)
	if err != nil || !w.Present() {
		return false
	}
	work, err := r.workIn(w)
	if err != nil || len(work.loose) > 0 || len(work.commits) == 0 || r.refuseLostSubmodules(w, work) != nil {
		return false
	}
	_, err = r.prepareMerge(w, work, nil, shared)
	return err == nil
}
