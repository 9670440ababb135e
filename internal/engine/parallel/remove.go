package parallel

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/sys/proc"
)

// A Removal tells of a worktree that was removed.
type Removal struct {
	// Saved lists the refs that hold what would otherwise have been lost.
	Saved []string
}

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
	removal, err := remove(checkout, w, force)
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

func refuseLive(w *workspace.Workspace) error {
	if w.Holder() != nil {
		return fmt.Errorf("the run %s is still at work; wait for it, or stop it with `ralph loops stop %[1]s`", w.RunName())
	}
	return nil
}

// occupy keeps runs out of a worktree, and ends what a killed one left there.
func occupy(ctx context.Context, w *workspace.Workspace) (release func(), err error) {
	if err := refuseLive(w); err != nil {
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

// remove takes first the worktrees that the run's own items left inside, since
// their work would go with the folder.
func remove(checkout, w *workspace.Workspace, force bool) (removal Removal, err error) {
	all, err := checkout.Repo.Worktrees()
	if err != nil {
		return removal, err
	}
	top := w.Parallel.Top()
	paths := []string{top}
	for _, tree := range all {
		if tree.Branch != "" && strings.HasPrefix(tree.Path, top+"/") {
			paths = append(paths, tree.Path)
		}
	}
	slices.Sort(paths)
	for _, path := range slices.Backward(paths) {
		ref := "refs/ralph/removed/" + w.RunName()
		if path != top {
			ref += "-" + git.RefName(filepath.Base(path))
		}
		saved, err := checkout.Repo.RemoveWorktree(path, git.RemoveOptions{Force: force, Ref: ref})
		if saved {
			removal.Saved = append(removal.Saved, ref)
		}
		if err != nil {
			return removal, err
		}
	}
	os.Remove(filepath.Dir(top)) // if it is empty now
	return removal, nil
}
