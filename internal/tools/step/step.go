// Package step makes the proof one step of a workflow. Before it, it sees to
// what only the checkout can show: that the work is committed, and that a
// task's own commands pass there.
package step

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/tools/prove"
	"github.com/ralph/ralph/internal/tools/redgreen"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// A Step is a proof in a run. Its Repo is nil outside git.
type Step struct {
	prove.Request
	// Checks are shell commands that must pass in the checkout, as Verify must.
	Checks  []string
	Timeout time.Duration
	// Committed refuses work that the scope has left uncommitted.
	Committed bool
	// Preserves says that the plan expects no new behaviour.
	Preserves bool
	// NoTests leaves out the project's tests, and so the proof.
	NoTests bool
}

// Take gives the verdict, whose evidence says what the plan expected.
func (s Step) Take(ctx context.Context) (prove.Verdict, error) {
	v, err := s.judge(ctx)
	if v.Holds && len(v.FailingBefore) > 0 {
		v.Summary += "; failing before the work: " + phrase.Names(v.FailingBefore)
	}
	for i := range v.Evidence {
		if e := &v.Evidence[i]; e.Kind == job.ProofKind {
			e.Whole = s.Whole
			if s.Preserves {
				e.Expected = job.Preserved
			}
		}
	}
	return v, err
}

func (s Step) judge(ctx context.Context) (prove.Verdict, error) {
	if s.Repo == nil || s.Run.ScopeBase == "" {
		return prove.Prove(ctx, s.Request)
	}
	if problem, err := s.checkCommits(); err != nil {
		return prove.Verdict{}, err
	} else if problem != nil {
		return prove.Refusal(*problem), nil
	}
	checked, err := redgreen.Checks{Commands: append([]string{s.Verify}, s.Checks...), Timeout: s.Timeout}.Run(ctx, s.prover())
	if err != nil || checked.Status == redgreen.Failed {
		v := prove.Refusal(prove.Problem{Kind: prove.Fails, Message: checked.Summary, Cure: "mend the cause, which its output shows"})
		v.Summary, v.Evidence, v.Output = checked.Summary, checked.Evidence, checked.Output
		return v, err
	}
	v, err := s.prove(ctx)
	v.Evidence = append(checked.Evidence, v.Evidence...)
	return v, err
}

func (s Step) prover() redgreen.Prover { return redgreen.Prover{Repo: s.Repo, Run: *s.Run} }

func (s Step) prove(ctx context.Context) (prove.Verdict, error) {
	if s.NoTests {
		return prove.Untried("the workflow was told to leave out the project's tests"), nil
	}
	if s.Run.Rules.Proof.TaskCommand != "" && !s.Whole {
		return s.proveQuickly(ctx)
	}
	v, err := prove.Prove(ctx, s.Request)
	if err != nil || !v.Untestable || s.Suite.Command != "" {
		return v, err
	}
	// A person or a plan may have named a command to `ralph tools test` that nothing detects.
	if s.Suite, err = s.prover().UsedSuite(); err != nil || s.Suite == (testreport.Suite{}) || s.Suite.Command == v.Command {
		return v, err
	}
	return prove.Prove(ctx, s.Request)
}

// proveQuickly uses a task's command, or the full one if that leaves out every new test.
func (s Step) proveQuickly(ctx context.Context) (prove.Verdict, error) {
	// A task need not have a scope of its own, which is what the proof would go by.
	quick, p := s.Request, s.Run.Rules.Proof
	quick.Suite = testreport.Suite{Command: p.TaskCommand, Runner: p.Runner, JUnit: cmp.Or(s.Suite.JUnit, p.JUnit)}
	v, err := prove.Prove(ctx, quick)
	if err != nil || !slices.ContainsFunc(v.Problems, func(p prove.Problem) bool { return p.Kind == prove.AllSkipped }) {
		return v, err
	}
	run := *s.Run
	run.Rules.Proof.TaskCommand, s.Run = "", &run
	return s.prove(ctx)
}
