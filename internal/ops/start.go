package ops

import (
	"context"
	"errors"
	"fmt"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/hooks"
	"github.com/ralph/ralph/internal/engine/parallel"
	"github.com/ralph/ralph/internal/engine/session"
	"github.com/ralph/ralph/internal/engine/stand"
	"github.com/ralph/ralph/internal/lang/config"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
)

// Start checks a request, takes a working tree, and opens the run. No work
// begins until [Session.Drive], which must follow.
func (c Caller) Start(ctx context.Context, r Request, o Observer) (*Session, error) {
	if err := r.check(); err != nil {
		return nil, err
	}
	if r.Continue != nil {
		return c.continueRun(ctx, r, o)
	}
	r, err := c.orUsual(r, o.Chose)
	if err != nil {
		return nil, err
	}
	if r.PR {
		return c.newRunForPull(ctx, r, o)
	}
	if r.Branch != "" {
		return c.newRunOn(ctx, r, o)
	}
	return c.newRun(ctx, r, o)
}

func (c Caller) newRun(ctx context.Context, r Request, o Observer) (*Session, error) {
	run, err := c.prepare(r, o)
	if err != nil {
		return nil, err
	}
	var lock *workspace.Lock
	if run.workspace, lock, err = takeTree(ctx, run.workspace, run.workflow, run.started.Run, r, o); err != nil {
		return nil, err
	}
	session, err := c.open(run, lock, r, o)
	if err != nil {
		lock.Release()
	}
	return session, err
}

// A preparedRun is read and checked, and has left no trace yet.
type preparedRun struct {
	workspace *workspace.Workspace
	workflow  *hats.Workflow
	started   eventloop.Started
}

func (c Caller) prepare(r Request, o Observer) (run preparedRun, err error) {
	if run.workspace, run.workflow, err = c.load(r, o.Chose); err != nil {
		return run, err
	}
	if run.started, err = r.started(run.workspace, run.workflow); err != nil {
		return run, err
	}
	withholdTokens(run.workflow, r.flags(), o.Warned)
	warnOfUnreportedQuotas(run.workflow, r.flags().Reserve, o.Warned)
	return run, vet(run.workspace, run.workflow, r, o.Warned)
}

func (c Caller) open(run preparedRun, lock *workspace.Lock, r Request, o Observer) (*Session, error) {
	w, workflow := run.workspace, run.workflow
	if err := stand.Obstacle(w.Repo, workflow); err != nil {
		return nil, err
	}
	last := session.LastIn(w)
	mentionLastRun(last, w, workflow, run.started.Run, r, o)
	opened, err := session.Create(w, lock, last, workflow, o)
	if err != nil {
		return nil, err
	}
	setup := &journal.Setup{Sources: &workflow.Sources, Flags: r.flags(), Version: c.Version}
	return c.session(opened, lock, opened.Opening(run.started, setup), o), nil
}

func (c Caller) load(r Request, chose func(string)) (*workspace.Workspace, *hats.Workflow, error) {
	w, err := c.here()
	if err != nil {
		return nil, nil, err
	}
	workflow, err := config.Load(c.ConfigRequest(r.Config, chose))
	return w, workflow, err
}

// started returns a run's first input. With an error, it lacks only the prompt.
func (r Request) started(w *workspace.Workspace, workflow *hats.Workflow) (eventloop.Started, error) {
	objective, err := session.Objective(w, workflow, r.Prompt, r.PromptFile)
	objective.Auto = r.Auto != nil && *r.Auto
	started := eventloop.Started{Run: objective, Session: r.session(r.flags())}
	started.Confirm = hooks.Confirms(workflow)
	return started, err
}

// lockTree takes a working tree, or for an exclusive request waits for it.
func lockTree(ctx context.Context, w *workspace.Workspace, r Request, o Observer) (*workspace.Lock, error) {
	lock, err := w.Lock(ctx, false)
	if busy, ok := errors.AsType[*workspace.BusyError](err); ok && r.Exclusive {
		o.Waiting(busy)
		return w.Lock(ctx, true)
	}
	return lock, err
}

// takeTree finds a new run a working tree: the checkout, or else a worktree.
func takeTree(ctx context.Context, w *workspace.Workspace, workflow *hats.Workflow, objective hats.RunInfo, r Request, o Observer) (*workspace.Workspace, *workspace.Lock, error) {
	lock, err := lockTree(ctx, w, r, o)
	busy, ok := errors.AsType[*workspace.BusyError](err)
	if !ok {
		return w, lock, err
	}
	if obstacle := parallel.Obstacle(w, workflow); obstacle != nil {
		return nil, nil, fmt.Errorf("%w\nThis run cannot have a worktree, since %w; with --exclusive it waits", busy, obstacle)
	}
	if w, err = parallel.Create(ctx, w, workflow, objective); err != nil {
		return nil, nil, err
	}
	o.Diverted(busy, w)
	lock, err = w.Lock(ctx, true)
	return w, lock, err
}
