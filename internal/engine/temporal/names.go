// Package temporal runs a queue on Temporal: one workflow for the night, one for
// each entry, and an activity that has ralph drive a stretch of an entry's run.
// Only cmd/ralph-worker imports it, since the SDK would slow every start of ralph.
//
// A running workflow is replayed by whichever worker comes next, so night.go, entry.go
// and the rules that they call must keep issuing the same commands for the histories
// in testdata. Put a change behind [workflow.GetVersion].
package temporal

import (
	"fmt"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/fleet"
	stored "github.com/ralph/ralph/internal/store/queue"
)

// The names that histories hold.
const (
	nightName   = "ralph.night"
	entryName   = "ralph.entry"
	stretchName = "ralph.stretch"

	// To a night.
	rosterSignal = "roster"
	wakeSignal   = "wake"
	stopSignal   = "stop"
	billSignal   = "bill"
	reportSignal = "report"
	permitQuery  = "permit"

	// To an entry.
	orderSignal = "order"
)

// taskQueue is named for a state remote, so that work reaches only the workers that are allowed it.
func taskQueue(depot string) string { return "ralph-" + depot }

func nightID(n fleet.Night) string { return fmt.Sprintf("ralph/%s/%d", n.Queue, n.Number) }

func entryID(t fleet.Trip) string {
	return fmt.Sprintf("%s/%s/%d", nightID(t.Night), t.Entry, t.Number)
}

// A bill is what a trip has cost, as far as one attempt knows.
type bill struct {
	Trip  fleet.Trip `json:"trip"`
	Spent fleet.Bill `json:"spent"`
}

// A report tells the night that an entry needs its place no more.
type report struct {
	Trip   fleet.Trip       `json:"trip"`
	State  stored.State     `json:"state"`
	Ending eventloop.Reason `json:"ending,omitempty"`
	// Over says that its workflow ends.
	Over bool `json:"over,omitempty"`
}

// An order is what the night tells an entry.
type order string

const (
	// goOn gives an entry that has waited for a person its place again.
	goOn order = "go_on"
	// nudge ends a rest, since there is mail.
	nudge order = "nudge"
	// end allows no further stretch, and endNow also interrupts the running one.
	end    order = "end"
	endNow order = "end_now"
)
