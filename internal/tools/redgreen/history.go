package redgreen

import (
	"slices"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// The kinds of entry, and of evidence.
const (
	kindBaseline   = "baseline"
	kindRed        = "red"
	kindGreen      = "green"
	kindRegression = "regression"
	kindForget     = "forget"
)

// An entry is a proof that held.
type entry struct {
	Kind  string           `json:"kind"`
	Dir   string           `json:"dir,omitempty"`
	Suite testreport.Suite `json:"suite,omitzero"`
	// Tree holds the test files and the runner's settings as they were proved.
	Tree string `json:"tree,omitempty"`
	// Names are the new tests of a red proof, and Code the tree that they failed on.
	Names   []string           `json:"names,omitempty"`
	Code    string             `json:"code,omitempty"`
	Exit    int                `json:"exit,omitempty"`
	Results testreport.Results `json:"results,omitzero"`
}

type record = job.LedgerRecord[entry]

// history is the run's proofs, as one scope in one working tree sees them.
type history struct {
	records    []record
	scope, dir string
}

func (p Prover) ledger() job.Ledger[entry] { return job.OpenLedger[entry](p.Run, "proofs") }

func (p Prover) history() (history, error) {
	all, err := p.ledger().Records()
	h := history{scope: p.Run.Scope, dir: p.Repo.Workspace()}
	for _, r := range all {
		if r.Entry.Kind != kindForget {
			h.records = append(h.records, r)
			continue
		}
		h.records = slices.DeleteFunc(h.records, func(old record) bool {
			return old.Entry.Kind != kindBaseline && job.Within(old.Scope, r.Scope)
		})
	}
	return h, err
}

// Forget withdraws the proofs of this scope and of those within it, for work
// that is being taken out of the tree. The baseline stays.
func (p Prover) Forget() error { return p.ledger().Add(entry{Kind: kindForget}) }

// UsedSuite returns the way in which the earlier proofs ran the tests, which may be none.
func (p Prover) UsedSuite() (testreport.Suite, error) {
	past, err := p.history()
	return past.suite(), err
}

// last returns the position of the latest record that keep accepts, or -1.
func (h history) last(keep func(record) bool) int {
	for i, r := range slices.Backward(h.records) {
		if keep(r) {
			return i
		}
	}
	return -1
}

// nearest prefers a record from this working tree. A fresh worktree has none,
// and goes by the scopes around it: a sibling's tests are not in it.
func (h history) nearest(keep func(entry) bool) entry {
	at := h.last(func(r record) bool { return keep(r.Entry) && r.Entry.Dir == h.dir })
	if at < 0 {
		at = h.last(func(r record) bool { return keep(r.Entry) && job.Within(h.scope, r.Scope) })
	}
	if at < 0 {
		return entry{}
	}
	return h.records[at].Entry
}

// floor is the state that the tests may not fall below. Each one was checked
// against the one before, so the latest stands for them all.
func (h history) floor() entry { return h.nearest(func(e entry) bool { return e.Kind != kindRed }) }

func (h history) suite() testreport.Suite {
	return h.nearest(func(e entry) bool { return e.Suite != testreport.Suite{} }).Suite
}

// lastRed finds the latest red proof that keep accepts, in this scope or one around it.
func (h history) lastRed(keep func(entry) bool) int {
	return h.last(func(r record) bool { return r.Entry.Kind == kindRed && job.Within(h.scope, r.Scope) && keep(r.Entry) })
}

func (h history) wentGreen(red int) bool {
	return red < h.last(func(r record) bool {
		return r.Entry.Kind == kindGreen && slices.Equal(r.Entry.Names, h.records[red].Entry.Names) && job.Within(r.Scope, h.records[red].Scope)
	})
}
