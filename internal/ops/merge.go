package ops

import (
	"context"
	"errors"
	"fmt"

	"github.com/ralph/ralph/internal/engine/parallel"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/view/history"
)

// A Merge is what came of merging a parallel run into its checkout.
type Merge struct {
	Parallel workspace.Parallel
	// Queued reports that it waits for the run in the checkout to end.
	Queued bool
	// Err says why it failed, and needs review.
	Err error
	parallel.Merged
}

// Merge brings a parallel run's commits into the checkout, if its gates pass
// there. Force takes a run that has not completed. Merged is told of this merge,
// unless it fails, and then of any that queued behind it.
func (c Caller) Merge(ctx context.Context, id string, force bool, merged func(Merge)) error {
	w, err := c.worktreeTo("merge a run", id)
	if err != nil {
		return err
	}
	past, err := parallel.Latest(w)
	if err != nil {
		return err
	}
	if state := past.State(); state != history.Completed && !past.Live && !force {
		return fmt.Errorf("the run %s has not completed (it is %s); go on with `ralph run --continue --loop-id %[1]s`, or merge it as it is with --force", w.RunName(), state)
	}
	result, err := parallel.Merge(ctx, w)
	if errors.Is(err, parallel.ErrQueued) {
		merged(Merge{Parallel: *w.Parallel, Queued: true})
		return nil
	}
	if err == nil {
		merged(Merge{Parallel: *w.Parallel, Merged: result})
	}
	if checkout, openErr := w.Checkout(); openErr == nil {
		mergeQueued(ctx, checkout, merged)
	}
	return err
}

// MergeQueued makes the merges that wait for the checkout, and tells merged of each.
func (c Caller) MergeQueued(ctx context.Context, merged func(Merge)) error {
	checkout, err := c.checkoutTo("merge a run")
	if err != nil {
		return err
	}
	if holder := checkout.Holder(); holder != nil {
		return &workspace.BusyError{Holder: *holder}
	}
	mergeQueued(ctx, checkout, merged)
	return nil
}

func mergeQueued(ctx context.Context, checkout *workspace.Workspace, merged func(Merge)) {
	parallel.MergeQueued(ctx, checkout, func(w *workspace.Workspace, result parallel.Merged, err error) {
		merged(Merge{Parallel: *w.Parallel, Err: err, Merged: result})
	})
}
