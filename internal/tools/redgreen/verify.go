package redgreen

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/plain"
)

// A VerifyStatus is what the checks came to.
type VerifyStatus string

// The statuses.
const (
	Passed VerifyStatus = "passed"
	Failed VerifyStatus = "failed"
	// Unchecked says that there was nothing to run.
	Unchecked VerifyStatus = "unchecked"
)

// Checks says what to run.
type Checks struct {
	// Commands are shell text. Each must exit 0 within Timeout.
	Commands []string
	Timeout  time.Duration
	// Tests holds the project's tests to how they stood before this scope.
	Tests bool
}

// A Verification is the result of [Checks], as `ralph tools verify` prints it.
type Verification struct {
	Verdict
	Status VerifyStatus `json:"status"`
}

// Run makes the checks in order, up to the first that fails.
func (c Checks) Run(ctx context.Context, p Prover) (Verification, error) {
	var r Verification
	if err := c.runCommands(ctx, p, &r); err != nil {
		return r, err
	}
	if c.Tests && r.Fault == "" {
		if err := runTests(ctx, p, &r); err != nil {
			return r, err
		}
	}
	switch {
	case r.Fault != "":
		r.Status = Failed
	case len(r.Evidence) == 0:
		r.Status, r.Summary = Unchecked, "unverified: there is no check to run"
	default:
		r.Status = Passed
	}
	return r, nil
}

func (c Checks) runCommands(ctx context.Context, p Prover, r *Verification) error {
	for _, command := range c.Commands {
		if command = strings.TrimSpace(command); command == "" {
			continue
		}
		now, err := p.Run.Capture(p.Repo)
		if err != nil {
			return err
		}
		result := proc.Run(ctx, proc.Spec{Argv: proc.Bash(command), Timeout: c.Timeout, MergeStderr: true})
		r.Evidence = append(r.Evidence, job.Evidence{
			Kind: "verify", Command: command, Exit: result.ExitCode, Tree: now.Tree, Holds: result.OK(), Detail: result.String(),
		})
		r.Summary = fmt.Sprintf("`%s` %s", strings.ReplaceAll(command, "\n", "; "), result)
		if !result.OK() {
			r.Fault, r.Output = Unproved, plain.Text(result.Tail)
			break
		}
	}
	return nil
}

func runTests(ctx context.Context, p Prover, r *Verification) error {
	// A scope is free to drop the tests that it added itself in an earlier try.
	if p.Run.Scope != "" {
		if err := p.Forget(); err != nil {
			return err
		}
	}
	verdict, err := p.checkNames(ctx)
	if verdict.Fault != NoRunner {
		verdict.Evidence = append(r.Evidence, verdict.Evidence...)
		r.Verdict = verdict
	}
	return err
}
