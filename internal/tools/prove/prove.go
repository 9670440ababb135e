package prove

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/ralph/ralph/internal/store/job"
)

// A trial is one proof in the making.
type trial struct {
	Request
	ctx   context.Context
	rules job.Rules
	lab   *lab
	// work is the change from the base to the head.
	work *span
	// after is how the head's own tests ended.
	after run
	// verdict grows with each check.
	verdict Verdict
}

// Prove judges a change. A proof that does not hold is a verdict, and no error.
func Prove(ctx context.Context, r Request) (Verdict, error) {
	if r.Repo == nil || r.Run != nil && r.Run.ScopeBase == "" {
		return Untried("this is no git repository, so there is nothing to compare: `git init` makes one"), nil
	}
	t := &trial{Request: r, ctx: ctx, verdict: blankVerdict()}
	wanted, err := t.readSpec()
	if err != nil {
		return Verdict{}, err
	}
	if err := t.open(); err != nil {
		return Verdict{}, err
	}
	if err := errors.Join(t.check(), t.lab.close()); err != nil {
		return Verdict{}, err
	}
	t.listRequirements(wanted)
	verdict := t.conclude()
	return verdict, t.remember(verdict)
}

// check stops at the first refusal, since what follows would cost time and show little.
func (t *trial) check() error {
	for _, step := range []func() error{
		t.checkCommitted,
		t.checkTerms,
		t.checkStubs,
		t.checkHead,
		t.checkOldTests,
		t.checkExamples,
		t.checkEarlierTasks,
		t.checkNewTestsRun,
		t.checkAlone,
		t.checkNewSettings,
		t.listRewritten,
		t.checkHoldout,
		t.checkNovelty,
	} {
		if err := step(); err != nil || t.verdict.Untestable || t.refused() {
			return err
		}
	}
	return nil
}

func (t *trial) refuse(p Problem) { t.verdict.Problems = append(t.verdict.Problems, p) }

// refused reports a problem that no approval would end.
func (t *trial) refused() bool {
	return slices.ContainsFunc(t.verdict.Problems, func(p Problem) bool { return p.Kind != Unapproved })
}

// quote keeps the output of the first run that was refused.
func (t *trial) quote(r run) { t.verdict.Output = cmp.Or(t.verdict.Output, r.Output) }

func (t *trial) giveUp(reason string) { t.verdict.Untestable, t.verdict.Reason = true, reason }

func (t *trial) announce(doing string) {
	if t.Progress != nil {
		t.Progress(doing)
	}
}
