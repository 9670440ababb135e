package console

import (
	"fmt"
	"strings"

	"github.com/ralph/ralph/internal/ops"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/view/history"
)

// Tally counts the entries of each state in a queue, and gives their cost.
func Tally(q ops.Queue) string {
	var counts []string
	inState := map[stored.State]int{}
	for _, e := range q.Entries {
		inState[e.State]++
	}
	for _, state := range []stored.State{stored.Done, stored.Failed, stored.Blocked, stored.Waiting, stored.Running, stored.Queued} {
		if n := inState[state]; n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", state))
		}
	}
	if len(counts) == 0 {
		counts = []string{"no entries"}
	}
	text := strings.Join(counts, ", ") + "; " + history.Dollars(q.SpentUSD) + " spent"
	if q.MaxCostUSD > 0 {
		text += " of " + history.Dollars(q.MaxCostUSD)
	}
	if q.Unpriced {
		text += ", besides turns of unknown cost"
	}
	return text
}

// QueueState says in one sentence whether a queue is running, and how far it is.
func QueueState(q ops.Queue) string {
	if q.Live {
		return "The queue is running: " + Tally(q) + "."
	}
	return "The queue is not running: " + Tally(q) + "."
}

// QueueNext says how an entry that has just been queued gets its turn.
func QueueNext(q ops.Queue) string {
	if q.Live {
		return "The queue is running. Next: ralph queue list"
	}
	return "Next: " + q.Command()
}

// Added says what became of a spec that was given to the queue.
func Added(a ops.Added) string {
	switch a.Change {
	case ops.EntryAdded:
		return fmt.Sprintf("Added %s: %s, %s.", a.ID, a.Spec, Origin(a.Entry))
	case ops.EntryUpdated:
		return fmt.Sprintf("Updated %s: %s, %s.", a.ID, a.Spec, Origin(a.Entry))
	}
	return fmt.Sprintf("%s is in the queue already, as %s (%s).", a.Spec, a.ID, a.State)
}

// Origin says what an entry builds on, and what it waits for.
func Origin(e stored.Entry) string {
	if e.After != "" && !e.Stacked {
		return "from " + e.Base + ", after " + e.After
	}
	return "from " + e.Onto()
}

// Removed says where all that some entries had now is.
func Removed(all []ops.Removed) string {
	var text strings.Builder
	tell := func(lead, place string) {
		if place != "" {
			fmt.Fprintf(&text, "  %s %s\n", lead, place)
		}
	}
	for _, r := range all {
		fmt.Fprintf(&text, "Removed %s.\n", r.ID)
		tell("Its branch stays:", r.Branch)
		tell("Its files that were in no commit are on", strings.Join(r.Saved, ", "))
		tell("Its notes are in", r.Papers)
		tell("Its spec, as it was added, is in", r.Spec)
	}
	return text.String()
}
