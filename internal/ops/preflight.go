package ops

import (
	"context"
	"errors"
	"strings"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/delivery"
	"github.com/ralph/ralph/internal/engine/preflight"
	"github.com/ralph/ralph/internal/engine/session"
)

// CheckNames lists the checks that a preflight can make.
func CheckNames() []string { return preflight.Names() }

// Checks says what a preflight looks at.
type Checks struct {
	Config
	// Prompt, PromptFile and Branch are as in a [Request].
	Prompt     string `json:"prompt,omitempty"`
	PromptFile string `json:"prompt_file,omitempty"`
	Branch     string `json:"branch,omitempty"`
	// PR adds the forge and its token.
	PR bool `json:"-"`
	// Only names the checks to make. With none, all are made.
	Only []string `json:"only,omitempty"`
	// Strict fails on a warning too.
	Strict bool `json:"strict,omitempty"`
}

// A Preflight is what would go wrong with a run.
type Preflight struct {
	preflight.Report
	// Workflow is nil if it does not load.
	Workflow *hats.Workflow `json:"-"`

	subject preflight.Subject
	strict  bool
}

// Preflight checks a run that is not yet started, and spends nothing.
func (c Caller) Preflight(checks Checks, chose func(notice string)) (p *Preflight, err error) {
	p = &Preflight{strict: checks.Strict}
	r := Request{Config: checks.Config, Prompt: checks.Prompt, PromptFile: checks.PromptFile}
	if err := r.check(); err != nil {
		return nil, err
	}
	r, _ = c.orUsual(r, chose) // a machine can be checked before the prompt is written
	p.subject.Workflow, p.subject.LoadErr = c.Inspect(r.Config, chose)
	if p.subject.LoadErr == nil {
		p.Workflow = p.subject.Workflow
		c.addPhoneWarnings(p.Workflow, r.Config)
	}
	if p.subject.Workspace, err = c.here(); err != nil {
		return nil, err
	}
	if p.Report, err = preflight.Run(p.subject, checks.Only, checks.Strict); err != nil || len(checks.Only) > 0 {
		return p, err
	}
	if p.Workflow != nil && r.hasPrompt() {
		p.add(resultOf("Prompt", p.checkPrompt(r)))
	}
	if checks.Branch != "" {
		p.add(resultOf("Branch", p.checkBranch(checks.Branch)))
	}
	if checks.PR && p.Workflow != nil {
		p.add(resultOf("Forge", delivery.Check(context.Background(), p.subject.Workspace.Repo, p.Workflow.Forge)))
	}
	return p, nil
}

// resultOf is that of a check which passes unless there is an error.
func resultOf(label string, err error) preflight.CheckResult {
	result := preflight.CheckResult{Name: strings.ToLower(label), Label: label, Status: preflight.Pass}
	if err != nil {
		result.Status, result.Message = preflight.Fail, err.Error()
	}
	return result
}

func (p *Preflight) checkPrompt(r Request) error {
	_, err := session.Objective(p.subject.Workspace, p.Workflow, r.Prompt, r.PromptFile)
	return err
}

func (p *Preflight) checkBranch(name string) error {
	if err := mayChooseBranch(p.subject.Workspace, "--branch"); err != nil {
		return err
	}
	return p.subject.Workspace.Repo.CheckBranchName(name)
}

// Examine adds whether each agent CLI starts, which spends nothing either.
func (p *Preflight) Examine(ctx context.Context) {
	if p.Workflow != nil {
		p.add(preflight.Examine(ctx, p.subject)...)
	}
}

// ErrNotRehearsed says that a rehearsal would be money wasted.
var ErrNotRehearsed = errors.New("there is no rehearsal until the other checks pass")

// Rehearse adds what comes of running each gate, and of giving each backend one
// tiny turn, in a scratch copy. It tells progress what it is about to do.
func (p *Preflight) Rehearse(ctx context.Context, progress func(string)) error {
	if p.Failures > 0 {
		return ErrNotRehearsed
	}
	results, err := preflight.Rehearse(ctx, p.subject, progress)
	p.add(results...)
	return err
}

func (p *Preflight) add(results ...preflight.CheckResult) {
	for _, result := range results {
		p.Add(result, p.strict)
	}
}
