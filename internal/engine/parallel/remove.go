package parallel

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/ralph/ralph/internal/store/workcopy"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/sys/proc"
)

// A Removal tells of a worktree that was removed.
type Removal struct {
	// Saved lists the refs that hold what would otherwise have been lost.
	Saved []string
}

const removedRefs = "refs/ralph/removed"

// RemovedRef names the ref on which the removal of a run's worktree saves its work.
func RemovedRef(name string) string { return removedRefs + "/" + name }

// Discard removes a parallel run's worktree and branch, and keeps its journal.
// Work that exists nowhere else stops it, or with force is saved on a ref first.
func Discard(ctx context.Context, w *workspace.Workspace, force bool) (Removal, error) {
	checkout, err := w.Checkout()
	if err != nil {
		return Removal{}, err
	}
	release, err := occupy(ctx, w)
	if err != nil {
		return Removal{}, err
	}
	defer release()
	removal, err := remove(checkout, w, git.RemoveOptions{Force: force})
	if err != nil || w.Parallel.Closed() {
		return removal, err
	}
	return removal, w.SetMerge(workspace.Discarded, "")
}

// WouldLose reports whether an error is a refusal to lose work.
func WouldLose(err error) bool {
	_, loose := errors.AsType[*git.UncommittedError](err)
	_, unmerged := errors.AsType[*git.UnmergedError](err)
	return loose || unmerged
}

// refuseBusy fails if a process here has the run, or the workers do.
func refuseBusy(w *workspace.Workspace) error {
	if w.Holder() != nil {
		return fmt.Errorf("the run %s is still at work; wait for it, or stop it with `ralph loops stop %[1]s`", w.RunName())
	}
	return w.RefuseAway()
}

// occupy keeps runs out of a worktree, and ends what a killed one left there.
func occupy(ctx context.Context, w *workspace.Workspace) (release func(), err error) {
	if err := refuseBusy(w); err != nil {
		return nil, err
	}
	release = func() {}
	if w.Parallel.Present() {
		lock, err := w.Lock(ctx, false)
		if err != nil {
			return nil, err
		}
		release = lock.Release
	}
	if _, err = proc.EndSurvivors(w.ProcessDir()); err != nil {
		release()
	}
	return release, err
}

// remove also takes the worktrees that the run's own items left, the newest first.
func remove(checkout, w *workspace.Workspace, how git.RemoveOptions) (removal Removal, err error) {
	branches := []string{w.Parallel.Branch()}
	for _, run := range w.Runs() {
		items, err := w.ItemWorktrees(run)
		if err != nil {
			return removal, err
		}
		for _, item := range items {
			branches = append(branches, item.Branch)
		}
	}
	for i, branch := range slices.Backward(branches) {
		ref := RemovedRef(w.RunName())
		if i > 0 {
			ref += "-" + git.RefName(path.Base(branch))
		}
		saved, err := workcopy.Remove(checkout.Repo, branch, git.RemoveOptions{Force: how.Force, Ref: ref, KeepBranch: how.KeepBranch && i == 0})
		if saved {
			removal.Saved = append(removal.Saved, ref)
		}
		if err != nil {
			return removal, err
		}
	}
	return removal, nil
}

// finishRemovals removes the worktrees of runs whose ralph was killed just
// after their merge. A live one would still hold the worktree's lock.
func finishRemovals(checkout *workspace.Workspace) {
	for _, w := range checkout.Parallels() {
		if w.Parallel.Merge == workspace.Merged && w.Parallel.Present() && w.Holder() == nil {
			// One that has gained work since is kept.
			_, _ = remove(checkout, w, git.RemoveOptions{})
		}
	}
}

// Forget removes every trace of the parallel runs in a clone that only holds copies of what is kept elsewhere.
func Forget(ctx context.Context, clone *workspace.Workspace) error {
	for _, w := range clone.Parallels() {
		if _, err := Discard(ctx, w, true); err != nil {
			return err
		}
		for _, run := range w.Runs() {
			if err := clone.Repo.DeleteRefs(run.Refs()); err != nil {
				return err
			}
		}
		if err := clone.Repo.DeleteRefs(removedRefs); err != nil {
			return err
		}
		if err := clone.UnclaimParallel(w.Parallel); err != nil {
			return err
		}
	}
	return nil
}
