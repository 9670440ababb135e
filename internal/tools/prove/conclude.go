package prove

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// blankVerdict is where every proof begins.
func blankVerdict() Verdict { return Verdict{Level: job.Unproved, Approver: Reviewer} }

// Refusal is the verdict on work in which the caller has found a problem before any proof.
func Refusal(p Problem) Verdict {
	t := trial{verdict: blankVerdict()}
	t.refuse(p)
	return t.conclude()
}

// Untried is the verdict where there is a reason not to run the tests.
func Untried(reason string) Verdict {
	t := trial{verdict: blankVerdict()}
	t.giveUp(reason)
	return t.conclude()
}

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
	v.Problems = lists.First(v.Problems, mostProblems)
	v.fillLists()
	v.Evidence = []job.Evidence{{
		Kind: job.ProofKind, Command: v.Command, Exit: v.ExitStatus(), Holds: v.Holds, Level: v.Level,
		Tests: lists.First(v.NewTests, mostProblems), Detail: cmp.Or(v.Reason, t.after.Counts()),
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

func (v *Verdict) fillLists() {
	for _, names := range []*[]string{&v.NewTests, &v.Skipped, &v.Vanished, &v.Rewritten, &v.Flaky, &v.FailingBefore, &v.Uncommitted} {
		slices.Sort(*names)
		*names = lists.OrEmpty(slices.Compact(*names))
	}
	v.Problems, v.TestChanges = lists.OrEmpty(v.Problems), lists.OrEmpty(v.TestChanges)
	v.Survivors, v.Requirements = lists.OrEmpty(v.Survivors), lists.OrEmpty(v.Requirements)
}
