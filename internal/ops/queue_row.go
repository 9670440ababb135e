package ops

import (
	"github.com/ralph/ralph/internal/store/job"
	stored "github.com/ralph/ralph/internal/store/queue"
)

// A Row is an entry as a program is given it.
type Row struct {
	ID      string       `json:"id"`
	Spec    string       `json:"spec"`
	State   stored.State `json:"state"`
	Branch  string       `json:"branch"`
	Run     string       `json:"run"`
	Level   job.Level    `json:"level"`
	PR      string       `json:"pr"`
	CostUSD float64      `json:"cost_usd"`
	Reason  string       `json:"reason"`
	Base    string       `json:"base"`
	After   string       `json:"after"`
	Next    string       `json:"next"`
	// Unpriced says that CostUSD leaves out turns whose cost is unknown.
	Unpriced bool `json:"cost_incomplete,omitempty"`
}

// Row returns the entry's.
func (e Entry) Row() Row {
	r := Row{
		ID: e.ID, Spec: e.Spec, State: e.State, Branch: e.Branch(), Run: e.Run, CostUSD: e.CostUSD, Reason: e.Reason,
		Base: e.Onto(), After: e.After, Next: e.Next, Unpriced: e.Unpriced,
	}
	if e.Proof != nil {
		r.Level = e.Proof.Level
	}
	if e.Pull != nil {
		r.PR = e.Pull.URL
	}
	return r
}
