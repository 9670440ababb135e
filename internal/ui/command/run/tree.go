package run

import (
	"context"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/parallel"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/command/loops"
	"github.com/ralph/ralph/internal/view/history"
)

// lockTree takes a working tree, or with --exclusive waits for it.
func lockTree(ctx context.Context, c *cli.Context, w *workspace.Workspace) (*workspace.Lock, error) {
	lock, err := w.Lock(ctx, false)
	if busy, ok := errors.AsType[*workspace.BusyError](err); ok && c.Bool("exclusive") {
		cmdline.Notify("waiting for the checkout, which is busy with " + busy.Who())
		return w.Lock(ctx, true)
	}
	return lock, err
}

// takeTree finds a new run a working tree: the checkout, or else a worktree.
func takeTree(ctx context.Context, c *cli.Context, w *workspace.Workspace, workflow *hats.Workflow, objective hats.RunInfo) (*workspace.Workspace, *workspace.Lock, error) {
	lock, err := lockTree(ctx, c, w)
	busy, ok := errors.AsType[*workspace.BusyError](err)
	if !ok {
		return w, lock, err
	}
	if obstacle := parallel.Obstacle(w, workflow); obstacle != nil {
		return nil, nil, fmt.Errorf("%w\nThis run cannot have a worktree, since %w; with --exclusive it waits", busy, obstacle)
	}
	if w, err = parallel.Create(w, workflow, objective); err != nil {
		return nil, nil, err
	}
	cmdline.Notify(fmt.Sprintf("the checkout is busy with %s, so this run works in %s, on the branch %s", busy.Who(), w.Root, w.Parallel.Branch()))
	lock, err = w.Lock(ctx, true)
	return w, lock, err
}

// leaveTree frees a working tree, and sees to the merges that waited for that.
func leaveTree(ctx context.Context, c *cli.Context, w *workspace.Workspace, lock *workspace.Lock, ending eventloop.Ending) {
	lock.Release()
	if w.Parallel == nil && ending.Reason != "" {
		loops.MergeQueued(ctx, c, w)
	} else if ending.Reason.Final() {
		if err := concludeParallel(ctx, c, w, ending); err != nil {
			cmdline.Notify(err.Error())
		}
	}
}

// concludeParallel merges a run that is over, or says how to.
func concludeParallel(ctx context.Context, c *cli.Context, w *workspace.Workspace, ending eventloop.Ending) error {
	past, pastErr := parallel.Latest(w)
	checkout, err := w.Checkout()
	if err := errors.Join(pastErr, err); err != nil {
		return err
	}
	if past.Loop.Workflow().Features.AutoMerge && ending.Reason == eventloop.Completed {
		if err := w.SetMerge(workspace.Queued, ""); err != nil {
			return err
		}
		loops.MergeQueued(ctx, c, checkout)
		if w, err = cmdline.FindParallel(w.RunName()); err != nil {
			return err
		}
	}
	next, err := nextForParallel(checkout, w, history.NextCommand(past.Loop, ending))
	if err != nil {
		return err
	}
	return cmdline.PrintPlain(c, next+"\n")
}

func nextForParallel(checkout, w *workspace.Workspace, afterMerge string) (string, error) {
	p := w.Parallel
	merge := "ralph loops merge " + p.Name
	switch p.Merge {
	case workspace.Merged:
		return "Next: " + afterMerge, nil
	case workspace.Queued, workspace.Merging:
		return loops.QueuedLine(p) + "\nNext: ralph loops list", nil
	}
	switch loose, commits, err := checkout.Repo.Unmerged(p.Top()); {
	case len(loose) > 0:
		return fmt.Sprintf("Next: commit the %s in %s, then %s", phrase.Count(len(loose), "changed file"), p.Top(), merge), nil
	case p.Merge == workspace.NeedsReview:
		return "Next: mend that, then " + merge, nil
	case commits == 0:
		return "There is nothing to merge.\nNext: ralph loops discard " + p.Name, err
	}
	return "Next: " + merge, nil
}
