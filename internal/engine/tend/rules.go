// Package tend looks after the pull requests that the queue has opened, and the
// issues that they come from.
//
// Each pass takes a [Sight] of a pull request, and [Weigh] compares it with the
// stored entry. No event is relied on, so none can be missed. A pass that cannot
// see all of a pull request decides nothing about it.
package tend

import (
	"fmt"
	"slices"

	"github.com/ralph/ralph/internal/engine/forge"
	"github.com/ralph/ralph/internal/engine/queue"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/phrase"
)

// A Sight is a pull request as the forge and git have it now.
type Sight struct {
	Pull forge.Pull
	// Orphaned reports that no person closed it, but the forge, which will not open it again.
	Orphaned bool
	// Base is the tip of the branch that it goes into.
	Base string
	// Theirs is the tip of its own branch, if somebody else has moved that.
	Theirs string
	// Behind says why the base must be merged in, or is "".
	Behind string
	// Conflicts reports that the merge would need an agent.
	Conflicts bool
	// Squashed is as in a [stored.Round].
	Squashed string
	// Failures and Comments are those that the entry has not heard.
	Failures []Failure
	Comments []Comment
}

// A Failure is a check that failed on the pull request's head.
type Failure struct {
	forge.Check
	// Key stays the same if the check is run again on that head.
	Key string
	// AtBase and AtStart are the check's results at the base's tip, and where the branch left it.
	AtBase, AtStart forge.Result
	Log             string
}

// A Comment says whether its author is to be obeyed.
type Comment struct {
	forge.Comment
	FromWriter bool
}

// These bound one round's request. The rest wait for the next round.
const (
	mostFailures = 3
	mostComments = 20
)

// Weigh brings an entry up to a sight of its pull request, and gives it a round if one is due.
func Weigh(q *stored.Queue, e *stored.Entry, s Sight, mostRounds int) {
	e.Pull.Remarks = nil
	if s.Orphaned {
		// The courier now owes it a pull request.
		p := e.Pull
		p.Replaces, p.Number, p.URL, p.Head, p.Fate = p.Number, 0, "", "", ""
		if e.State == stored.Done {
			e.Reason = fmt.Sprintf("the forge closed #%d when its base was deleted, so it gets a new pull request", p.Replaces)
		}
		return
	}
	queue.Follow(q, e, s.Pull)
	if s.Pull.State != forge.Open {
		return
	}
	if s.Theirs != "" && stuckOnTheirs(*e) {
		// They have had another go, which replaces the last.
		e.Pull.Head = e.Proof.Head
		e.DropRound()
	}
	if e.Round() != nil {
		return
	}
	switch round := due(e, s); {
	case round == nil:
	case (round.Request != "" || s.Conflicts) && paidRounds(e.Pull) >= mostRounds:
		queue.Fail(e, fmt.Sprintf("its pull request has had %s, which is forge.max_rounds, and needs more: %s",
			phrase.Count(mostRounds, "round"), round.Causes[0].Text))
	default:
		round.Base, round.From = s.Base, e.Proof.Head
		e.Pull.Rounds, e.Pull.Trouble = append(e.Pull.Rounds, *round), ""
		e.State, e.Reason = stored.Queued, "its pull request needs work: "+round.Causes[0].Text
	}
}

// stuckOnTheirs reports that an entry has failed on the proof of what somebody pushed.
func stuckOnTheirs(e stored.Entry) bool {
	round := e.Round()
	return round != nil && round.TakesTheirs() && e.State == stored.Failed && e.Proof != nil && e.Proof.Head == round.Merge
}

func paidRounds(p *stored.Pull) (paid int) {
	for _, round := range p.Rounds[min(p.Excused, len(p.Rounds)):] {
		if round.Paid {
			paid++
		}
	}
	return paid
}

// due returns the most pressing round, or nil. A merge has a round to itself, so
// that its commit holds nothing else.
func due(e *stored.Entry, s Sight) *stored.Round {
	merge := func(commit, why string) *stored.Round {
		return &stored.Round{Merge: commit, Squashed: s.Squashed, Causes: []stored.Cause{{Text: why}}}
	}
	switch {
	case s.Theirs != "":
		return merge(s.Theirs, "somebody has pushed to the branch")
	case e.State != stored.Done:
		return nil
	case s.Behind != "":
		return merge(s.Base, s.Behind)
	}
	if at := slices.IndexFunc(s.Failures, Failure.mendedAtBase); at >= 0 {
		return merge(s.Base, "the check "+s.Failures[at].Name+" failed where the branch began, and passes on "+s.Pull.Base+" now")
	}
	failures, comments := ownFailures(e.Pull, s), requests(e.Pull, s.Comments)
	if len(failures) == 0 && len(comments) == 0 {
		return nil
	}
	round := &stored.Round{Request: request(e.Pull, failures, comments)}
	for _, f := range failures {
		round.Causes = append(round.Causes, stored.Cause{Key: f.Key, Text: "the check " + f.Name + " failed"})
	}
	for _, c := range comments {
		round.Causes = append(round.Causes, stored.Cause{Key: c.ID, Text: c.Author + " commented", URL: c.URL})
	}
	return round
}

func (f Failure) mendedAtBase() bool { return f.AtStart == forge.Failed && f.AtBase == forge.Passed }

// ours reports that nothing but the branch can explain the failure.
func (f Failure) ours() bool {
	return f.AtStart != forge.Failed && f.AtBase != forge.Failed && (f.AtBase != forge.Pending || f.AtStart == forge.Passed)
}

// ownFailures remarks on the others.
func ownFailures(p *stored.Pull, s Sight) (own []Failure) {
	for _, f := range s.Failures {
		switch {
		case f.ours():
			own = append(own, f)
		case f.AtBase == forge.Pending:
			p.Remarks = append(p.Remarks, "The check "+f.Name+" fails. ralph waits to see whether it fails on "+s.Pull.Base+" too.")
		default:
			p.Remarks = append(p.Remarks, "The check "+f.Name+" fails on "+s.Pull.Base+" too, so ralph leaves it alone.")
		}
	}
	return lists.First(own, mostFailures)
}

// requests returns the comments that ask something of ralph, and marks the rest as ignored.
func requests(p *stored.Pull, comments []Comment) (asking []Comment) {
	for _, c := range comments {
		if c.FromWriter && c.Verdict != forge.Approved && c.Body != "" {
			asking = append(asking, c)
		} else {
			p.Ignored = append(p.Ignored, c.ID)
		}
	}
	return lists.First(asking, mostComments)
}
