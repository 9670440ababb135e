package ops

import (
	"context"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/parallel"
	"github.com/ralph/ralph/internal/engine/queue"
	"github.com/ralph/ralph/internal/store/journal"
)

// A site is where a [worker] works: at [home], or on a [stretch].
type site interface {
	// workflow returns the entry's, for a new run or a retry.
	workflow() (*hats.Workflow, error)
	// renew has a retry take that workflow's files. Same says that the run has not gone on to another.
	renew(r *Request, workflow *hats.Workflow, same bool)
	// checkCopy tries whether a copy would serve as the checkout does.
	checkCopy(context.Context, parallel.Named) error
	// attend gives a session its limits, and the context to be driven with, until leave.
	attend(context.Context, *Session) (_ context.Context, leave func())
	// step is shown each record before its work begins.
	step(journal.Step)
}

// home is the checkout that has the queue.
type home struct{ *worker }

// take leaves the copy to the next `queue run` if it is interrupted.
func (h home) take(ctx context.Context) error {
	if done, err := h.advance(ctx); err != nil || !done || ctx.Err() != nil {
		return err
	}
	return h.tidy(ctx)
}

func (h home) workflow() (*hats.Workflow, error) {
	return h.Caller.workflowFor(h.project, h.entry.Settings, nil)
}

func (h home) renew(r *Request, workflow *hats.Workflow, same bool) {
	if r.Configs = projectFiles(workflow.Sources); same {
		r.Workflow = h.entry.Workflow
	}
}

func (h home) checkCopy(ctx context.Context, trial parallel.Named) error {
	return trial.Check(ctx, h.project)
}

func (h home) attend(ctx context.Context, s *Session) (context.Context, func()) {
	s.opened.Veto = h.veto
	return ctx, func() {}
}

// veto is asked before each turn, when every finished turn's cost is in the store.
func (h home) veto() *eventloop.Ending {
	q, err := h.store.Read()
	if err != nil {
		return &eventloop.Ending{Reason: eventloop.Failed, Detail: err.Error()}
	}
	return queue.Halt(q, time.Time{}, time.Now())
}

func (home) step(journal.Step) {}
