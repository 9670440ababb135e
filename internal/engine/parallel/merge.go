package parallel

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ralph/ralph/internal/engine/gates"
	"github.com/ralph/ralph/internal/engine/jobenv"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/view/history"
)

// ErrQueued says that a run is live in the checkout, so the merge waits for it to end.
var ErrQueued = errors.New("a run is working in the checkout")

// Merged is what a merge did.
type Merged struct {
	// Paths lists what changed in the checkout.
	Paths []string
	// Removal is set if the worktree was removed. Otherwise Kept says why not.
	Removal
	Kept error
}

// Merge brings a parallel run's commits into its checkout, if the run's gates
// pass on the result, and removes the worktree. On a failure the checkout is as
// it was, and the run needs review.
func Merge(ctx context.Context, w *workspace.Workspace) (Merged, error) {
	checkout, err := w.Checkout()
	if err != nil {
		return Merged{}, err
	}
	if err := refuseBusy(w); err != nil {
		return Merged{}, err
	}
	if w.Parallel.Onto, err = checkout.Repo.Branch(); err != nil {
		return Merged{}, err
	}
	// Join the queue before trying the lock: whoever frees the checkout looks there next.
	if err := w.SetMerge(workspace.Queued, ""); err != nil {
		return Merged{}, err
	}
	lock, err := lockCheckout(ctx, checkout)
	if err != nil {
		return Merged{}, err
	}
	defer lock.Release()
	return mergeInto(ctx, checkout, w)
}

// MergeQueued merges what waited for the checkout, unless that is busy again.
// Call it after releasing the checkout's lock.
func MergeQueued(ctx context.Context, checkout *workspace.Workspace, report func(*workspace.Workspace, Merged, error)) {
	finishRemovals(checkout)
	tried := map[string]bool{}
	next := func() *workspace.Workspace {
		all := checkout.Parallels()
		slices.SortFunc(all, byStart)
		at := slices.IndexFunc(all, func(w *workspace.Workspace) bool { return !tried[w.RunName()] && waitsFor(checkout, w) })
		if at < 0 || ctx.Err() != nil {
			return nil
		}
		return all[at]
	}
	for next() != nil {
		lock, err := lockCheckout(ctx, checkout)
		if err != nil {
			return
		}
		// The queue may have changed while another process held the lock.
		if w := next(); w != nil {
			tried[w.RunName()] = true
			result, err := mergeUnasked(ctx, w)
			report(w, result, err)
		}
		lock.Release()
	}
}

// waitsFor counts a merge that was killed half way as still waiting.
func waitsFor(checkout, w *workspace.Workspace) bool {
	if state := w.Parallel.Merge; state != workspace.Queued && state != workspace.Merging {
		return false
	}
	home, err := w.Checkout()
	return err == nil && home.State == checkout.State
}

func byStart(a, b *workspace.Workspace) int {
	first, _ := a.Latest()
	second, _ := b.Latest()
	return first.Compare(second)
}

// mergeUnasked is a merge that nobody is watching. It refuses if the checkout
// has since moved to another branch than the one that the run was meant for.
func mergeUnasked(ctx context.Context, w *workspace.Workspace) (Merged, error) {
	checkout, err := w.Checkout()
	if err != nil {
		return Merged{}, err
	}
	branch, err := checkout.Repo.Branch()
	if err == nil && branch != w.Parallel.Onto {
		err = fmt.Errorf("%s is meant for %q, but the checkout is now on %q", w.Parallel.Branch(), w.Parallel.Onto, branch)
	}
	if err != nil {
		return Merged{}, errors.Join(err, w.SetMerge(workspace.NeedsReview, err.Error()))
	}
	return mergeInto(ctx, checkout, w)
}

func lockCheckout(ctx context.Context, checkout *workspace.Workspace) (*workspace.Lock, error) {
	lock, err := checkout.Lock(ctx, false)
	if _, busy := errors.AsType[*workspace.BusyError](err); busy {
		return nil, ErrQueued
	}
	return lock, err
}

// mergeInto needs the checkout's lock.
func mergeInto(ctx context.Context, checkout, w *workspace.Workspace) (result Merged, err error) {
	release, err := occupy(ctx, w)
	if err != nil {
		return result, err
	}
	defer release()
	merged, err := bring(ctx, checkout, w)
	if err != nil {
		return result, errors.Join(err, w.SetMerge(workspace.NeedsReview, err.Error()))
	}
	if err := w.SetMerge(workspace.Merged, ""); err != nil {
		return result, err
	}
	result.Paths = merged.Paths
	result.Removal, result.Kept = remove(checkout, w, git.RemoveOptions{})
	return result, nil
}

func bring(ctx context.Context, checkout, w *workspace.Workspace) (git.Merged, error) {
	// An agent that outlived a killed ralph would still be at work there.
	if _, err := proc.EndSurvivors(checkout.ProcessDir()); err != nil {
		return git.Merged{}, err
	}
	if err := w.SetMerge(workspace.Merging, ""); err != nil {
		return git.Merged{}, err
	}
	past, err := Latest(w)
	if err != nil {
		return git.Merged{}, err
	}
	merged, err := makerOf(checkout, past.Loop.Workflow()).Merge(ctx, w.Parallel.Branch(), gateCheck(ctx, checkout, w, past))
	if _, conflicts := errors.AsType[*git.ConflictError](err); conflicts {
		err = fmt.Errorf("%w: rebase it there, then merge again", err)
	}
	return merged, err
}

// gateCheck runs the gates that the run has frozen. It is nil if there are none.
func gateCheck(ctx context.Context, checkout, w *workspace.Workspace, past *history.Run) func(dir string) error {
	workflow := past.Loop.Workflow()
	if len(workflow.Backpressure.Gates) == 0 {
		return nil
	}
	return func(dir string) error {
		env, err := jobenv.New(w, past.Run, workflow)
		if err != nil {
			return err
		}
		base, err := checkout.Repo.Head()
		if err != nil {
			return err
		}
		verdict, err := gates.Against(env, dir, base).Run(ctx, workflow.Backpressure.Gates)
		if err = errors.Join(err, ctx.Err()); err == nil && verdict.Failure != "" {
			err = fmt.Errorf("the branch %s is kept in %s, because after a trial merge %s", w.Parallel.Branch(), w.Parallel.Top(), verdict.Failure)
		}
		return err
	}
}

// Latest replays the newest run of a parallel workspace.
func Latest(w *workspace.Workspace) (*history.Run, error) {
	run, err := w.Latest()
	if err != nil {
		return nil, err
	}
	return history.Load(w, run, nil)
}
