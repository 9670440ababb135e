package queue

import (
	"github.com/ralph/ralph/internal/engine/forge"
	stored "github.com/ralph/ralph/internal/store/queue"
)

// Follow brings an entry that is not running up to the state of its pull request.
func Follow(q *stored.Queue, e *stored.Entry, pull forge.Pull) {
	switch pull.State {
	case forge.Merged:
		merged(q, e, pull)
	case forge.Closed:
		closed(e)
	case forge.Open:
		if e.Pull.Fate == stored.Closed && e.State == stored.Done {
			e.Reason = "its pull request was reopened"
		}
		e.Pull.Fate = ""
	}
}

func merged(q *stored.Queue, e *stored.Entry, pull forge.Pull) {
	e.Reason = "its pull request was merged"
	if !e.Delivered() && (e.Proof == nil || e.Proof.Head != pull.Head) {
		e.Reason += ", without its latest work, which is only on its branch"
	}
	e.DropRound()
	e.Pull.Fate, e.Pull.Base, e.Pull.Trouble = stored.Merged, pull.Base, ""
	e.State, e.Answer, e.Retry = stored.Done, "", false
	for i := range q.Entries {
		// One that has not begun needs the remote's tip too, which is for [Courier.Plan] to get.
		if child := &q.Entries[i]; child.Begun() {
			child.Order = pastMerges(q, child.Order)
		}
	}
}

// closed calls off a round that has yet to begin. If the pull request is reopened, it is due again.
func closed(e *stored.Entry) {
	e.Pull.Fate = stored.Closed
	if round := e.Round(); round != nil && e.State == stored.Queued && !e.Retry && round.Draft.Commit == "" && e.Delivered() && !e.Proof.Refused {
		e.DropRound()
		e.State = stored.Done
	}
	if e.State == stored.Done {
		e.Reason = "its pull request was closed"
	}
}

// pastMerges lets what is stacked on a merged entry build on the branch that it went into.
func pastMerges(q *stored.Queue, o stored.Order) stored.Order {
	for o.Stacked {
		parent := q.Entry(o.After)
		if parent == nil || !parent.Merged() {
			break
		}
		if parent.After != "" && parent.Pull.Base == stored.BranchOf(parent.After) {
			o.After = parent.After
		} else {
			o.Stacked, o.Base = false, parent.Pull.Base
		}
	}
	return o
}
