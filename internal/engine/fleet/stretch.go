package fleet

import (
	"time"

	"github.com/ralph/ralph/eventloop"
	stored "github.com/ralph/ralph/internal/store/queue"
)

// A Trip is one entry's time away, from its submission until it is done or has failed.
type Trip struct {
	Night  Night  `json:"night"`
	Entry  string `json:"entry"`
	Number int    `json:"number"`
}

// A Stretch is the part of a trip that one worker is asked to drive.
type Stretch struct {
	Trip   Trip `json:"trip"`
	Number int  `json:"number"`
	Task   Task `json:"task"`
	// Rests lists the logins that have met a quota, the latest last.
	Rests []Rest `json:"rests,omitempty"`
}

// A Task says what a stretch is for.
type Task string

// The tasks.
const (
	Work    Task = "work"
	Deliver Task = "deliver"
	// GiveUp fails an entry whose process keeps dying.
	GiveUp Task = "give_up"
)

// A Rest is a wait for a provider.
type Rest struct {
	// Login stands for a worker's machine and home folder. It is "" if the trouble is everybody's.
	Login string    `json:"login,omitempty"`
	Until time.Time `json:"until"`
}

// A Result is how a stretch left its entry. It has no State if the entry was not touched.
type Result struct {
	State  stored.State     `json:"state,omitempty"`
	Ending eventloop.Reason `json:"ending,omitempty"`
	Rest   *Rest            `json:"rest,omitempty"`
	// Undelivered says that a pull request is due.
	Undelivered bool `json:"undelivered,omitempty"`
	// Halted says that the night allows no more. Declined says that this worker's login is resting.
	Halted   bool `json:"halted,omitempty"`
	Declined bool `json:"declined,omitempty"`
	Crashed  bool `json:"crashed,omitempty"`
}

// A Bill holds what each attempt of a trip has spent, in dollars. Bills are merged
// by the greater amount, so one that comes twice, or late, counts once.
type Bill map[string]float64

// A Permit is the night's answer to an entry that wants to go on.
type Permit struct {
	stored.Terms
	// Halt, if set, forbids another turn. Unpaid says that the entry needs none.
	Halt   *eventloop.Ending `json:"halt,omitempty"`
	Unpaid bool              `json:"unpaid,omitempty"`
	// CostUSD is the entry's, on all workers.
	CostUSD float64 `json:"cost_usd,omitempty"`
}
