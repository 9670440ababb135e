// Package tend looks after the pull requests that the queue has opened.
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
	"github.com/ralph/ralph/internal/text/phrase"
)

// A Sight is a pull request as the forge and git have it now.
type Sight struct {
	Pull forge.Pull
	// Base is the tip of the branch that it goes into.
	Base string
	// Theirs is the tip of its own branch, if that has commits which the entry lacks.
	Theirs string
	// Behind says why the base must be merged in, or is "".
	Behind string
	// Conflicts reports that the merge would need an agent.
	Conflicts bool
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
	if e.Pull.Fate == stored.Closed && e.State == stored.Done {
		e.Reason = e.Proof.Summary
	}
	e.Pull.Fate, e.Pull.Remarks = "", nil
	switch s.Pull.State {
	case forge.Merged:
		merged(q, e, s.Pull.Base)
		return
	case forge.Closed:
		if e.Pull.Fate = stored.Closed; e.State == stored.Done {
			e.Reason = "its pull request was closed"
		}
		return
	}
	if e.Round() != nil {
		return
	}
	round, heard := due(e, s)
	switch {
	case round == nil:
	case (round.Request != "" || round.Merge == s.Base && s.Conflicts) && paidRounds(e.Pull) >= mostRounds:
		queue.Fail(e, fmt.Sprintf("its pull request has had %s, which is forge.max_rounds, and needs more: %s",
			phrase.Count(mostRounds, "round"), round.Causes[0].Text))
	default:
		round.Base, round.From = s.Base, e.Proof.Head
		e.Pull.Rounds, e.Pull.Heard = append(e.Pull.Rounds, *round), append(e.Pull.Heard, heard...)
		e.State, e.Reason = stored.Queued, "its pull request needs work: "+round.Causes[0].Text
	}
}

// merged lets what was stacked on an entry build on the branch that it went into.
func merged(q *stored.Queue, e *stored.Entry, base string) {
	if e.Round() != nil {
		e.Pull.Rounds = e.Pull.Rounds[:len(e.Pull.Rounds)-1]
	}
	e.Pull.Fate, e.State, e.Reason = stored.Merged, stored.Done, "its pull request was merged"
	for i := range q.Entries {
		if child := &q.Entries[i]; child.Stacked && child.After == e.ID {
			child.Stacked, child.Base = false, base
			if parent := q.Entry(e.After); e.Stacked && parent != nil && base == parent.Branch() {
				child.Stacked, child.After = true, parent.ID
			}
		}
	}
}

func paidRounds(p *stored.Pull) (paid int) {
	for _, round := range p.Rounds[min(p.Excused, len(p.Rounds)):] {
		if round.Paid {
			paid++
		}
	}
	return paid
}

// due returns the most pressing round, and the keys of what it answers. A merge
// has a round to itself, so that its commit holds nothing else.
func due(e *stored.Entry, s Sight) (_ *stored.Round, heard []string) {
	merge := func(commit, why string) (*stored.Round, []string) {
		return &stored.Round{Merge: commit, Causes: []stored.Cause{{Text: why}}}, nil
	}
	switch {
	case s.Theirs != "":
		return merge(s.Theirs, "somebody has pushed to the branch")
	case e.State != stored.Done:
		return nil, nil
	case s.Behind != "":
		return merge(s.Base, s.Behind)
	}
	if at := slices.IndexFunc(s.Failures, Failure.mendedAtBase); at >= 0 {
		return merge(s.Base, "the check "+s.Failures[at].Name+" failed where the branch began, and passes on "+s.Pull.Base+" now")
	}
	failures, comments := ownFailures(e.Pull, s), requests(e.Pull, s.Comments)
	if len(failures) == 0 && len(comments) == 0 {
		return nil, nil
	}
	round := &stored.Round{Request: request(e.Pull, failures, comments)}
	for _, f := range failures {
		round.Causes, heard = append(round.Causes, stored.Cause{Text: "the check " + f.Name + " failed"}), append(heard, f.Key)
	}
	for _, c := range comments {
		round.Causes, heard = append(round.Causes, stored.Cause{Text: c.Author + " commented", URL: c.URL}), append(heard, c.ID)
	}
	return round, heard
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
	return own[:min(len(own), mostFailures)]
}

// requests returns the comments that ask something of ralph, and marks the rest as heard.
func requests(p *stored.Pull, comments []Comment) (asking []Comment) {
	for _, c := range comments {
		if c.FromWriter && c.Verdict != forge.Approved && c.Body != "" {
			asking = append(asking, c)
		} else {
			p.Heard = append(p.Heard, c.ID)
		}
	}
	return asking[:min(len(asking), mostComments)]
}
