package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/engine/parallel"
	"github.com/ralph/ralph/internal/lang/config"
	"github.com/ralph/ralph/internal/store/journal"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/tools/plan"
	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/report"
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

// workflow is the entry's as the checkout has it now, or had it when the entry was sent off.
func (w *worker) workflow() (*hats.Workflow, error) {
	if w.stretch != nil {
		return config.Amend(w.stretch.kit.Sources, config.Request{Dir: w.project.Root})
	}
	return w.Caller.workflowFor(w.project, w.entry.Settings, nil)
}

func (w *worker) request() Request {
	r := Request{Night: w.Request.Night, Wait: new(false), SkipPreflight: true, NoTokens: true}
	// An earlier night's reserve does not stand.
	r.Reserve = new(w.Request.reserve())
	return r
}

func (w *worker) start(ctx context.Context) (*Session, error) {
	workflow, err := w.workflow()
	if err != nil {
		return nil, err
	}
	r, o := w.request(), &entryObserver{worker: w}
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
	// What one entry's run has shown of a copy holds for the others. A worker has no checkout to compare one with.
	if w.stretch == nil && !slices.ContainsFunc(q.Entries, func(e stored.Entry) bool { return e.Run != "" && e.State != stored.Failed }) {
		if err := (parallel.Named{Workflow: workflow, Objective: objective}).Check(ctx, w.project); err != nil {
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

func objectiveOf(e stored.Entry, spec stored.Spec) hats.RunInfo {
	objective := hats.RunInfo{Prompt: e.Prompt, PromptPath: e.PromptFile}
	if at := slices.IndexFunc(spec, func(f stored.File) bool { return f.Path == objective.PromptPath }); at >= 0 {
		objective.Prompt = files.Decode(spec[at].Data)
	}
	return objective
}

// startingPoint returns the commit at which an entry's branch is to begin.
func startingPoint(project *workspace.Workspace, q *stored.Queue, e stored.Entry, pr bool) (string, error) {
	repo := project.Repo
	if tip, err := repo.Tip(e.Branch()); err != nil {
		return "", err
	} else if tip != "" || project.NameUsed(e.ID) {
		return "", fmt.Errorf("something else has taken the branch %s since the entry was added; remove the entry, and add it again", e.Branch())
	}
	if pr && !e.Stacked && e.Pull != nil && e.Pull.From != "" {
		return e.Pull.From, nil
	}
	from, err := repo.Resolve(e.Onto())
	if parent := q.Entry(e.After); from == "" && e.Stacked && parent != nil && parent.Proof != nil {
		// Its branch was merged and deleted.
		from, err = repo.Resolve(parent.Proof.Head)
	}
	if err == nil && from == "" {
		err = fmt.Errorf("its base %s is gone; add it again with another --base", e.Onto())
	}
	return from, err
}

// openCopy makes an entry's copy, unless it is there. A branch that was deleted is made again where it was.
func openCopy(ctx context.Context, project *workspace.Workspace, e stored.Entry, workflow *hats.Workflow, objective hats.RunInfo) (*workspace.Workspace, error) {
	spec, err := stored.Of(project).Thaw(e)
	if err != nil {
		return nil, err
	}
	return parallel.Named{Name: e.ID, From: e.LastTip(), Workflow: workflow, Objective: objective, Spec: spec}.Open(ctx, project)
}

// unshelve brings back the copy of an entry that is done, for a run that is to be reopened.
func unshelve(ctx context.Context, run Run) (Run, error) {
	if p := run.Workspace.Parallel; p == nil || p.Merge != workspace.Shelved {
		return run, nil
	}
	project, err := run.Workspace.Checkout()
	if err != nil {
		return run, err
	}
	q, err := stored.Of(project).Read()
	past, pastErr := run.load(nil)
	if err := cmp.Or(err, pastErr); err != nil {
		return run, err
	}
	e := q.Entry(run.Workspace.RunName())
	if e == nil || e.Proof == nil {
		return run, nil
	}
	if run.Workspace, err = openCopy(ctx, project, *e, past.Loop.Workflow(), past.Loop.Run()); err != nil {
		return run, err
	}
	_, err = stored.Of(project).UpdateEntry(e.ID, func(e *stored.Entry) { e.Copy = true })
	return run, err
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
	return w.Caller.Start(ctx, r, &entryObserver{worker: w})
}

// refill gives a run that is retried its files as they now are, and as much again of what it has used up.
func (w *worker) refill(r *Request) error {
	past, err := w.past()
	if err != nil {
		return err
	}
	workflow, err := w.workflow()
	if err != nil {
		return err
	}
	r.Overrides = history.RaisedLimits(past.Loop)
	// A reopened run may have gone on to another workflow, which it keeps.
	same := r.Continue.Reopen == "" && workflowStem(hatsFileOf(past.Loop.Workflow())) == workflowStem(hatsFileOf(workflow))
	switch {
	case w.stretch == nil:
		r.Config = reread(w.entry, workflow, same, r.Overrides)
	case same:
		r.Continue.files = workflow.Sources.Files
	}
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

// reread names the project's settings file, and the entry's workflow too if that is wanted.
func reread(e stored.Entry, workflow *hats.Workflow, hatsToo bool, overrides []hats.Override) Config {
	c := Config{Overrides: overrides}
	if hatsToo {
		c.Workflow = e.Workflow
	}
	for _, file := range workflow.Sources.Files {
		if file.Role == hats.RoleProject {
			c.Configs = []string{file.Name}
		}
	}
	return c
}

// An entryObserver keeps the store up with an entry's run. It shows little, since
// the run has its logs, and its warnings were given when it was added.
type entryObserver struct{ *worker }

func (o *entryObserver) Step(step journal.Step) {
	var err error
	if step.Turn != nil && step.Finished.CostUSD > 0 {
		err = o.update(func(e *stored.Entry) { e.CostUSD += step.Finished.CostUSD })
	} else if step.Resumed != nil {
		err = o.update(func(e *stored.Entry) { e.Retry = false })
	}
	for _, effect := range step.Effects {
		err = errors.Join(err, o.noteWait(effect))
	}
	if err != nil {
		o.tell(err.Error())
	}
	if o.stretch != nil {
		o.stretch.step(step)
	}
}

// noteWait lets a listing tell an entry that waits for its provider from one at work.
func (o *entryObserver) noteWait(effect eventloop.Effect) error {
	var reason string
	if wait, ok := effect.(eventloop.Wait); ok && wait.Trouble != nil {
		reason = plain.Line(fmt.Sprintf("it waits for %s until %s: %s", wait.Backend, wait.Until.Local().Format(time.TimeOnly), wait.Trouble.Message), reasonWidth)
		o.tell(reason)
	} else if _, starts := effect.(eventloop.StartTurn); !starts || o.entry.Reason == "" {
		return nil
	}
	return o.update(func(e *stored.Entry) { e.Reason = reason })
}

const reasonWidth = 400

func (o *entryObserver) Notice(text string) { o.tell(text) }

func (*entryObserver) Activity(eventloop.StartTurn, stream.Record)                              {}
func (*entryObserver) Ending(*eventloop.Loop, eventloop.Ending, history.Totals, report.Closing) {}
func (*entryObserver) Chose(string)                                                             {}
func (*entryObserver) Warned(Warning)                                                           {}
func (*entryObserver) Waiting(*workspace.BusyError)                                             {}
func (*entryObserver) Diverted(*workspace.BusyError, *workspace.Workspace)                      {}
func (*entryObserver) Merged(Merge)                                                             {}
