package ops

import (
	"cmp"
	"context"
	"errors"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/delivery"
	"github.com/ralph/ralph/internal/engine/session"
)

// A Preview is what a new run would do. What would stop the run is no error
// here, since the machine that shows a workflow need not be the one to run it.
type Preview struct {
	Workflow *hats.Workflow
	// NoPrompt says why the workflow's own prompt cannot be read, and Refusal
	// why else the run would not start.
	NoPrompt, Refusal error
	Warnings          []Warning
	// Hat is the first agent, and Prompt what it would be given. Hat is "" if
	// that depends on a command's output or on an answer.
	Hat, Prompt string
}

// Preview starts nothing, and writes nothing.
func (c Caller) Preview(r Request, chose func(notice string)) (*Preview, error) {
	if r.Continue != nil {
		return nil, errors.New("only a new run can be previewed")
	}
	r, nothing := c.orUsual(r, chose)
	w, workflow, err := c.load(r, chose)
	if err := cmp.Or(r.check(), err); err != nil {
		return nil, err
	}
	c.addPhoneWarnings(workflow, r.Config)
	p := &Preview{Workflow: workflow}
	started, err := r.started(w, workflow)
	if err != nil && r.hasPrompt() {
		return nil, err
	} else if err != nil {
		p.NoPrompt, started.Run.Prompt = cmp.Or(nothing, err), "(the prompt)"
	}
	p.Refusal = vet(w, workflow, r, func(warning Warning) { p.Warnings = append(p.Warnings, warning) })
	if r.PR && p.Refusal == nil {
		p.Refusal = delivery.Check(context.Background(), w.Repo, workflow.Forge)
	}
	started.Run.ID = "dry-run"
	p.Hat, p.Prompt, err = session.FirstPrompt(w, workflow, started)
	return p, err
}
