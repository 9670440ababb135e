package ops

import (
	"context"
	"errors"
	"fmt"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/delivery"
	"github.com/ralph/ralph/internal/engine/forge"
	"github.com/ralph/ralph/internal/engine/session"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/view/history"
)

// A Pull is a run's pull request.
type Pull struct {
	forge.Pull
	// News is a line about it.
	News string
}

// newRunForPull works in the checkout, on a branch that begins at the remote's
// base. If the last run was this very request, it goes on with that one.
func (c Caller) newRunForPull(ctx context.Context, r Request, o Observer) (*Session, error) {
	w, lock, err := c.lockCheckout(ctx, r, o, "--pr")
	if err != nil {
		return nil, err
	}
	opened, err := c.openForPull(ctx, w, lock, &r, o)
	if opened == nil {
		lock.Release()
	}
	if err == nil && r.Continue != nil {
		return c.continueRun(ctx, r, o)
	}
	return opened, err
}

// openForPull opens a new run, or else turns the request into a continuation.
func (c Caller) openForPull(ctx context.Context, w *workspace.Workspace, lock *workspace.Lock, r *Request, o Observer) (*Session, error) {
	if err := c.permit("open a pull request", w); err != nil {
		return nil, err
	}
	run, err := c.prepare(*r, o)
	if err != nil {
		return nil, err
	}
	route, err := delivery.Connect(ctx, w.Repo, run.workflow.Forge)
	if err != nil {
		return nil, err
	}
	b, err := route.Begin(ctx, run.started.Run, r.Branch)
	if err != nil {
		return nil, err
	}
	o.Notice(fmt.Sprintf("this run works on %s, for a pull request into %s of %s", b.Branch, b.Base, route.Address))
	if r.Branch = b.Branch; b.Resumed {
		if r.Continue = repeatedRun(w, b.Branch, run.started.Run); r.Continue != nil {
			return nil, nil
		}
	}
	leave, err := w.Repo.EnterBranchAt(b.Branch, b.From)
	if err != nil {
		return nil, fmt.Errorf("cannot work on the branch %s: %w", b.Branch, err)
	}
	asked := run.started.Run
	if run.started, err = r.started(w, run.workflow); !b.Resumed && (err != nil || run.started.Run.Prompt != asked.Prompt) {
		err = fmt.Errorf("%s is not the same in the remote's %s, where the branch would begin; push or pull first, or use `ralph queue add`, which takes a spec as it is", asked.PromptPath, b.Base)
	}
	var opened *Session
	if err == nil {
		opened, err = c.open(run, lock, *r, o)
	}
	if err != nil {
		return nil, errors.Join(err, leave())
	}
	return opened, nil
}

// repeatedRun names the last run if it is for the same branch, and is unfinished or has done just this.
func repeatedRun(w *workspace.Workspace, branch string, objective hats.RunInfo) *Continuation {
	run, err := w.Latest()
	if err != nil {
		return nil
	}
	past, err := history.Load(w, run, nil)
	if err != nil || past.Setup.Flags.Pull != branch {
		return nil
	}
	if isOver(past.Loop) && (past.Loop.Status().Ending.Reason != eventloop.Completed || past.Loop.Run().Prompt != objective.Prompt) {
		return nil
	}
	return &Continuation{Run: run.ID}
}

var errPullOfOldRun = errors.New("--pr goes with a new run, since its branch must begin at the remote's; push this run's work yourself")

// checkPull comes before more is spent on a run. A forge that is down may be back by its end.
func checkPull(ctx context.Context, s *session.Session, workflow *hats.Workflow, flags journal.Flags) error {
	if flags.Pull == "" {
		return nil
	}
	if _, err := delivery.Connect(ctx, s.Workspace.Repo, workflow.Forge); err != nil && !forge.IsUnavailable(err) {
		return err
	}
	return nil
}
