package ops

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/parallel"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/tools/plan"
	"github.com/ralph/ralph/internal/view/history"
)

// open gives the entry its copy, and opens its run. It returns nil for one that has completed.
func (w *worker) open(ctx context.Context) (*Session, error) {
	if tree := copyOf(w.project, w.entry); tree != nil && tree.Parallel.Closed() && tree.Parallel.Merge != workspace.Shelved {
		return nil, fmt.Errorf("its copy was %s by `ralph loops`; `ralph queue remove %s` takes the entry out", tree.Parallel.Merge, w.Entry)
	}
	past, err := w.past()
	if err != nil {
		return nil, err
	} else if past == nil {
		return w.start(ctx)
	}
	tree, err := openCopy(ctx, w.project, w.entry, past.Loop.Workflow(), past.Loop.Run())
	if err != nil {
		return nil, err
	}
	switch ending := past.Loop.Status().Ending; {
	case !isOver(past.Loop):
		return w.resume(ctx, "")
	case ending.Reason == eventloop.Cancelled:
		return w.resume(ctx, "The run was cancelled, and a person has asked for another go at its objective.")
	}
	request, err := w.beginRound(ctx, tree)
	if err != nil || request == "" {
		return nil, err
	}
	return w.resume(ctx, request)
}

func (w *worker) request() Request {
	r := Request{Night: w.Request.Night, Wait: new(false), SkipPreflight: true, NoTokens: true}
	// An earlier night's reserve does not stand.
	r.Reserve = new(w.Request.reserve())
	return r
}

func (w *worker) start(ctx context.Context) (*Session, error) {
	workflow, err := w.site.workflow()
	if err != nil {
		return nil, err
	}
	r, o := w.request(), entryObserver{worker: w}
	r.Prompt, r.PromptFile, r.Auto = w.entry.Prompt, w.entry.PromptFile, &w.entry.Auto
	if err := vet(w.project, workflow, r, o.Warned); err != nil {
		return nil, err
	}
	tree, err := w.firstCopy(ctx, workflow)
	if err != nil {
		return nil, err
	}
	run := preparedRun{workspace: tree, workflow: workflow}
	if run.started, err = r.started(tree, workflow); err != nil {
		return nil, err
	}
	if !plan.NamedAsOpening(w.entry.PromptFile) {
		// Its folder is that of other entries too, whose branches would conflict over the papers there.
		run.started.Run.SpecDir = filepath.Join(workflow.Core.SpecsDir, w.Entry)
	}
	lock, err := tree.Lock(ctx, false)
	if err != nil {
		return nil, err
	}
	session, err := w.Caller.open(run, lock, r, o)
	if err != nil {
		lock.Release()
	}
	return session, err
}

// firstCopy stores where the branch begins before it makes anything.
func (w *worker) firstCopy(ctx context.Context, workflow *hats.Workflow) (*workspace.Workspace, error) {
	q, err := w.store.Read()
	if err != nil {
		return nil, err
	}
	spec, err := w.store.Thaw(w.entry)
	if err != nil {
		return nil, err
	}
	objective := objectiveOf(w.entry, spec)
	// What one entry's run has shown of a copy holds for the others.
	if !slices.ContainsFunc(q.Entries, func(e stored.Entry) bool { return e.Run != "" && e.State != stored.Failed }) {
		if err := w.site.checkCopy(ctx, parallel.Named{Workflow: workflow, Objective: objective}); err != nil {
			return nil, err
		}
	}
	if !w.entry.Begun() {
		from, err := startingPoint(w.project, q, w.entry, w.Request.PR)
		if err != nil {
			return nil, err
		}
		if err := w.update(func(e *stored.Entry) { e.From, e.Copy = from, true }); err != nil {
			return nil, err
		}
	}
	return openCopy(ctx, w.project, w.entry, workflow, objective)
}

// resume continues the entry's run, or with a complaint reopens it.
func (w *worker) resume(ctx context.Context, complaint string) (*Session, error) {
	r := w.request()
	r.Continue = &Continuation{Run: w.entry.Run, Reopen: complaint}
	if w.entry.Retry {
		if err := w.refill(&r); err != nil {
			return nil, err
		}
	}
	return w.Caller.Start(ctx, r, entryObserver{worker: w})
}

// refill gives a run that is retried its files as they now are, and as much again of what it has used up.
func (w *worker) refill(r *Request) error {
	past, err := w.past()
	if err != nil {
		return err
	}
	workflow, err := w.site.workflow()
	if err != nil {
		return err
	}
	r.Overrides = history.RaisedLimits(past.Loop)
	// A reopened run may have gone on to another workflow, which it keeps.
	same := r.Continue.Reopen == "" && stemOf(past.Loop.Workflow()) == stemOf(workflow)
	w.site.renew(r, workflow, same)
	if ending := past.Loop.Status().Ending; ending != nil && ending.Spent != "" {
		r.Continue.Grants = map[string]int{ending.Spent: 1}
		for _, budget := range past.Loop.Budgets() {
			if budget.Hat == ending.Spent {
				r.Continue.Grants[budget.Hat] = max(1, budget.Used)
			}
		}
	}
	return nil
}
