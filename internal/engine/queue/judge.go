package queue

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ralph/ralph/eventloop"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/tools/prove"
	"github.com/ralph/ralph/internal/view/history"
)

// A Progress is what a run's journal says of it, while no process drives it.
type Progress struct {
	// Ending is nil if it was killed.
	Ending   *eventloop.Ending
	CostUSD  float64
	Unpriced bool
	// OverBudget says that it has spent its own workflow's limit.
	OverBudget bool
	// Question is the oldest that has no answer, and Answer the command to give one.
	Question, Answer string
}

// Judge gives an entry the state that its run has come to. A run that completed
// leaves it queued, until [Proved] has had its say.
func Judge(e *stored.Entry, p Progress) {
	ending := *cmp.Or(p.Ending, history.Killed())
	e.State, e.Reason, e.Answer = stored.Queued, brief(ending.Detail), ""
	e.Ending, e.CostUSD, e.Proof = ending.Reason, max(e.CostUSD, p.CostUSD), nil
	e.Unpriced = e.Unpriced || p.Unpriced
	switch ending.Reason {
	case eventloop.Completed:
		e.Reason = "its run has completed, and its branch is yet to be proved"
	case eventloop.Waiting:
		if e.Reason = "it has its answer"; p.Answer != "" {
			e.State, e.Reason, e.Answer = stored.Waiting, brief(p.Question), p.Answer
		}
	case eventloop.Crashed, eventloop.Interrupted, eventloop.Stepped, eventloop.Deadline, eventloop.Reserved:
	default:
		if queues := ending.Reason == eventloop.MaxCost && !p.OverBudget; !queues {
			Fail(e, fmt.Sprintf("%s (%s)", cmp.Or(ending.Detail, "its run ended"), ending.Reason))
		}
	}
}

// Proved settles an entry by the verdict on its branch. With no tests to run it
// is done all the same, and its level says how little is known.
func Proved(e *stored.Entry, v prove.Verdict) {
	e.Proof = new(ProofOf(v))
	e.State, e.Reason, e.Retry = stored.Done, strings.TrimPrefix(e.Proof.Summary, string(v.Level)+": "), false
	if e.Proof.Refused {
		Fail(e, v.Summary)
	}
}

// EndRound closes the round of an entry whose branch has been proved again.
func EndRound(e *stored.Entry, reply string) {
	const longest = 2000
	if round := e.Round(); round != nil && e.State == stored.Done {
		round.To, round.Reply = e.Proof.Head, strings.ToValidUTF8(reply[:min(len(reply), longest)], "")
		round.Paid, round.Request = round.Paid || round.Request != "", ""
	}
}

// ProofOf returns what is kept of a verdict.
func ProofOf(v prove.Verdict) stored.Proof {
	p := stored.Proof{Head: v.Head, Refused: !v.Holds && !v.Untestable, Level: v.Level, Summary: brief(v.Summary), Flaky: v.Flaky}
	for i, problem := range v.Problems {
		text := problem.Message
		if i == 0 || problem.Cure != v.Problems[i-1].Cure {
			text += ": " + problem.Cure
		}
		p.Problems = append(p.Problems, brief(text))
	}
	return p
}

// Fail stops an entry until a person retries it.
func Fail(e *stored.Entry, reason string) {
	e.State, e.Reason, e.Retry = stored.Failed, brief(reason), false
}

// brief keeps the queue's file small. The run's own logs have the whole text.
func brief(text string) string {
	const mostLines, width = 12, 400
	lines := strings.Split(strings.TrimSpace(plain.Text(text)), "\n")
	if len(lines) > mostLines {
		lines = append(lines[:mostLines], "…")
	}
	for i, line := range lines {
		lines[i] = plain.Line(line, width)
	}
	return strings.Join(lines, "\n")
}
