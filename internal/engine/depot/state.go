package depot

import (
	"fmt"
	"slices"

	"github.com/ralph/ralph/internal/engine/fleet"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/sys/git"
)

// Format is the version of the states that this program writes.
const Format = 1

// A State is all that there is of an entry while it is away. Its commit has the parcels for parents.
type State struct {
	Format int   `json:"format"`
	Epoch  Epoch `json:"epoch"`
	// Host is the machine that holds the lease, or last did.
	Host  string       `json:"host,omitempty"`
	Entry stored.Entry `json:"entry"`
	// Judged stands in for the entry's Seen: see queue.Judged.
	Judged bool `json:"judged,omitempty"`
	// Kit is the parcel with what the entry was sent off with. Run is that of its run, or "" before there is one.
	Kit string `json:"kit"`
	Run string `json:"run,omitempty"`
	// Heard lists the messages that the run has taken or refused.
	Heard []string   `json:"heard,omitempty"`
	Bill  fleet.Bill `json:"bill,omitempty"`
	// Over says that the workers will do no more to it.
	Over bool `json:"over,omitempty"`
}

// An Epoch orders those who write an entry's state. The submitter's has only a Trip.
type Epoch struct {
	Trip    int `json:"trip"`
	Stretch int `json:"stretch,omitempty"`
	Attempt int `json:"attempt,omitempty"`
}

func (e Epoch) after(other Epoch) bool {
	return slices.Compare([]int{e.Trip, e.Stretch, e.Attempt}, []int{other.Trip, other.Stretch, other.Attempt}) > 0
}

// State reads one that has been fetched.
func (d Depot) State(commit string) (s State, err error) {
	if err = d.read(commit, stateRef, &s); s.Format > Format {
		err = d.blame(fmt.Errorf("an entry there has format %d, and this ralph reads up to %d; use a newer ralph", s.Format, Format))
	}
	return s, err
}

// PrepareState returns the swap that puts a state in place of another, or of "".
func (d Depot) PrepareState(s State, over string) (git.Swap, error) {
	// The settings may hold secrets, and the kit has them masked.
	s.Format, s.Entry.Settings, s.Entry.Away = Format, stored.Settings{}, nil
	return d.prepare(s.Entry.ID, stateRef, over, s, over, s.Kit, s.Run)
}
