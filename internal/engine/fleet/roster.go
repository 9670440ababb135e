// Package fleet is what ralph and ralph-worker say to each other, and how each
// starts the other. It is apart from package temporal so that ralph links no SDK.
//
// The types of roster.go and stretch.go are stored in Temporal's history. So their
// fields may be added to but never changed, and hold only ids, states, costs and times.
package fleet

import (
	"github.com/ralph/ralph/eventloop"
	stored "github.com/ralph/ralph/internal/store/queue"
)

// A Night is a queue's time on the workers, from its submission until nothing more can move.
type Night struct {
	// Queue is the same for all the nights of one checkout.
	Queue  string `json:"queue"`
	Number int    `json:"number"`
}

// A Roster is all that a night is told of its queue. Each replaces the one before.
type Roster struct {
	stored.Terms
	MaxCostUSD float64 `json:"max_cost_usd,omitempty"`
	RemovedUSD float64 `json:"removed_usd,omitempty"`
	Cards      []Card  `json:"cards"`
}

// A Card is as much of an entry as the queue's rules ask about.
type Card struct {
	ID string `json:"id"`
	// Trip is 0 for an entry that is at home.
	Trip  int          `json:"trip,omitempty"`
	After string       `json:"after,omitempty"`
	State stored.State `json:"state"`
	Begun bool         `json:"begun,omitempty"`
	// Unpaid says that what is left of it needs no agent.
	Unpaid  bool    `json:"unpaid,omitempty"`
	CostUSD float64 `json:"cost_usd,omitempty"`
}

// Entry returns one that the rules treat as they would the real one.
func (c Card) Entry() stored.Entry {
	e := stored.Entry{ID: c.ID, Order: stored.Order{After: c.After}, State: c.State, CostUSD: c.CostUSD}
	if c.Begun {
		e.From = "somewhere"
	}
	if c.Unpaid {
		e.Ending = eventloop.Completed
	}
	return e
}

// A Dawn is how a night ended.
type Dawn struct {
	// Halt is what ended it early, or nil.
	Halt *eventloop.Ending `json:"halt,omitempty"`
	// Cards count the cost of attempts that were lost, too.
	Cards []Card `json:"cards"`
}
