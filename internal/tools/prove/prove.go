package prove

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/tools/testreport"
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
	t := &trial{Request: r, ctx: ctx, verdict: Verdict{Level: job.Unproved, Approver: Reviewer}}
	if r.Repo == nil || r.Run != nil && r.Run.ScopeBase == "" {
		t.giveUp("this is no git repository, so there is nothing to compare: `git init` makes one")
		return t.conclude(), nil
	}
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

const mostProblems = 30

func (t *trial) conclude() Verdict {
	v := t.verdict
	v.Holds = len(v.Problems) == 0 && !v.Untestable
	v.AwaitingApproval = len(v.Problems) > 0 && !t.refused() && !v.Untestable
	if t.refused() {
		// What can be mended comes before what can only be waited for.
		v.Problems = slices.DeleteFunc(v.Problems, func(p Problem) bool { return p.Kind == Unapproved })
	}
	if len(v.Problems) > 0 && !v.Untestable {
		v.Level, v.Reason = job.Unproved, v.Problems[0].Message
	}
	v.Summary = t.summary(v)
	v.Problems = v.Problems[:min(len(v.Problems), mostProblems)]
	v.fillLists()
	v.Evidence = []job.Evidence{{
		Kind: job.ProofKind, Command: v.Command, Exit: v.ExitStatus(), Holds: v.Holds, Level: v.Level,
		Tests: v.NewTests[:min(len(v.NewTests), mostProblems)], Detail: cmp.Or(v.Reason, t.after.Counts()),
	}}
	if t.work != nil {
		v.Evidence[0].Tree = t.work.to
	}
	return v
}

func (t *trial) summary(v Verdict) string {
	switch {
	case v.Untestable:
		return "no proof: " + v.Reason
	case v.AwaitingApproval:
		return fmt.Sprintf("the proof waits for a %s to approve %s", v.Approver, phrase.Count(len(v.Problems), "test change"))
	case len(v.Problems) > 1:
		return fmt.Sprintf("the proof does not hold: %s (and %d more)", v.Reason, len(v.Problems)-1)
	case !v.Holds:
		return "the proof does not hold: " + v.Reason
	case v.Level == job.Proved:
		return fmt.Sprintf("proved: new behaviour is shown, and %s", phrase.Irregular(len(t.after.With(testreport.Passed)), "test passes", "tests pass"))
	}
	return string(v.Level) + ": " + v.Reason
}

// ExitStatus is that of `ralph prove`.
func (v Verdict) ExitStatus() int {
	switch {
	case v.Holds:
		return 0
	case v.Untestable:
		return 3
	}
	return 1
}

func (v *Verdict) fillLists() {
	for _, names := range []*[]string{&v.NewTests, &v.Skipped, &v.Vanished, &v.Rewritten, &v.Flaky, &v.FailingBefore, &v.Uncommitted} {
		slices.Sort(*names)
		*names = lists.OrEmpty(slices.Compact(*names))
	}
	v.Problems, v.TestChanges = lists.OrEmpty(v.Problems), lists.OrEmpty(v.TestChanges)
	v.Survivors, v.Requirements = lists.OrEmpty(v.Survivors), lists.OrEmpty(v.Requirements)
}
