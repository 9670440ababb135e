package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ralph/ralph/internal/engine/parallel"
	"github.com/ralph/ralph/internal/store/workspace"
)

// A Removal is what came of removing a parallel run's worktree and branch.
type Removal struct {
	Parallel workspace.Parallel
	// Saved lists the refs that hold what would otherwise have been lost.
	Saved []string
	// Kept says why a prune left it.
	Kept error
}

// Discard removes a parallel run's worktree and branch. Work that exists nowhere
// else stops it, or with force is saved on a ref first.
func (c Caller) Discard(ctx context.Context, id string, force bool) (Removal, error) {
	w, err := c.worktreeTo("discard a run", id)
	if err != nil {
		return Removal{}, err
	}
	return discard(ctx, w, force)
}

func discard(ctx context.Context, w *workspace.Workspace, force bool) (Removal, error) {
	removal, err := parallel.Discard(ctx, w, force)
	if parallel.WouldLose(err) {
		err = fmt.Errorf("%w; --force saves that on a ref, and then removes it", err)
	}
	return Removal{Parallel: *w.Parallel, Saved: removal.Saved}, err
}

// Prune discards the parallel runs that are over, where nothing is lost. With
// force it discards all that are not live.
func (c Caller) Prune(ctx context.Context, force bool) (all []Removal, _ error) {
	checkout, err := c.checkoutTo("prune runs")
	if err != nil {
		return nil, err
	}
	for _, w := range slices.DeleteFunc(checkout.Parallels(), isGone) {
		removal, err := prune(ctx, w, force)
		removal.Kept = err
		all = append(all, removal)
	}
	return all, nil
}

func prune(ctx context.Context, w *workspace.Workspace, force bool) (Removal, error) {
	past, err := parallel.Latest(w)
	resumable := err == nil && !past.Live && !isOver(past.Loop) && w.Parallel.Present() && !w.Parallel.Closed()
	if resumable && !force {
		return Removal{Parallel: *w.Parallel}, errors.New("its run can still be continued; --force removes it")
	}
	return discard(ctx, w, force)
}

// Attach returns a parallel run's workspace, for a person to work in.
func (c Caller) Attach(id string) (*workspace.Workspace, error) {
	return c.worktreeTo("attach a run", id)
}

// worktreeTo finds a parallel run's workspace for an action that needs permission.
func (c Caller) worktreeTo(action, id string) (*workspace.Workspace, error) {
	project, err := c.projectTo(action)
	if err != nil {
		return nil, err
	}
	w, err := worktreeOf(project, id)
	if err == nil && isGone(w) && w.Parallel.Merge == workspace.Shelved {
		err = fmt.Errorf("the worktree of %s is gone, and its work is on its branch: `git merge %s`", w.Parallel.Name, w.Parallel.Branch())
	} else if err == nil && isGone(w) {
		err = fmt.Errorf("the run %s is %s already, and its worktree is gone", w.Parallel.Name, w.Parallel.Merge)
	}
	return w, err
}

// worktreeOf also finds, by its whole name, a worktree in which no run began.
func worktreeOf(project *workspace.Workspace, id string) (*workspace.Workspace, error) {
	w, run, err := project.FindRun(id)
	if w != nil && w.Parallel != nil {
		return w, nil
	}
	if err == nil {
		err = fmt.Errorf("the run %s works in the checkout itself, and has no worktree; see `ralph loops list`", run.ID)
	}
	return nil, err
}

// isGone reports that nothing is left of a parallel workspace but its runs.
func isGone(w *workspace.Workspace) bool { return w.Parallel.Closed() && !w.Parallel.Present() }
