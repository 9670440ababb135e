package live

import (
	"cmp"

	"github.com/ralph/ralph/internal/lang/graph"
	"github.com/ralph/ralph/internal/view/history"
)

// A Hat is a node of the workflow, as the run finds it now.
type Hat struct {
	*graph.Node
	Depth   int
	Outcome history.Outcome
	// Working counts its running jobs. Latest is its newest job's id.
	Working, Latest int
	Asking          bool
	Budget          history.Budget
}

// Hats lists the workflow's hats, each scope's under the hat that opens it.
func (f *Facts) Hats() []*Hat {
	all, byID := f.within(nil, "", 0), map[string]*Hat{}
	for _, h := range all {
		byID[h.ID] = h
	}
	// A resume may have dropped a hat that the run's past still names.
	find := func(id string) *Hat { return cmp.Or(byID[id], &Hat{}) }
	for _, j := range f.Jobs {
		h := find(j.Hat)
		h.Latest = j.ID
		if h.Working == 0 {
			h.Outcome = j.Outcome
		}
		if j.Outcome == history.Working {
			h.Working++
		}
	}
	for _, b := range f.Budgets {
		if h := find(b.Hat); b.Used >= h.Budget.Used {
			h.Budget = b
			if b.Used > 0 && h.Outcome == "" {
				h.Outcome = history.OK
			}
		}
	}
	for _, it := range f.Tree {
		// A hat that opens scopes is as far as its least finished item.
		if h := find(it.Hat); it.Outcome != history.OK && it.Outcome != history.Pending && h.Outcome != history.Working {
			h.Outcome = it.Outcome
		}
	}
	for _, q := range f.Core.Questions {
		find(q.Hat).Asking = true
	}
	return all
}

func (f *Facts) within(into []*Hat, scope string, depth int) []*Hat {
	for _, node := range f.Graph.Within(scope) {
		into = f.within(append(into, &Hat{Node: node, Depth: depth}), node.ID, depth+1)
	}
	return into
}

// Busy reports that it is at work, or asking.
func (h *Hat) Busy() bool { return h.Working > 0 || h.Asking }
