package prove

import "github.com/ralph/ralph/internal/store/job"

// Refusal is the verdict on work in which the caller has found a problem before any proof.
func Refusal(p Problem) Verdict {
	t := trial{verdict: Verdict{Level: job.Unproved, Approver: Reviewer, Problems: []Problem{p}}}
	return t.conclude()
}

// Untried is the verdict where the caller has a reason not to run the tests.
func Untried(reason string) Verdict {
	t := trial{verdict: Verdict{Level: job.Unproved, Approver: Reviewer}}
	t.giveUp(reason)
	return t.conclude()
}
