package cases

import (
	"slices"

	"github.com/ralph/ralph/hats"
)

// An Edge joins a hat to a topic that it lists, or a trigger to its hat.
type Edge struct {
	Hat, Topic string
	Trigger    bool
	Covered    bool
}

func (e Edge) String() string {
	if e.Trigger {
		return e.Hat + " takes " + e.Topic
	}
	return e.Hat + " publishes " + e.Topic
}

// Coverage lists a workflow's edges, marking those that a passing case took.
func Coverage(w *hats.Workflow, results []Result) (edges []Edge) {
	var trace []Entry
	for _, r := range results {
		if len(r.Failures) == 0 {
			trace = append(trace, r.Trace...)
		}
	}
	for _, h := range w.Hats {
		for _, trigger := range h.Triggers {
			// An event that a resume routes anew is in the trace under its first taker.
			acted := len(h.Triggers) == 1 && slices.ContainsFunc(trace, func(e Entry) bool { return e.Source == h.ID })
			edges = append(edges, Edge{Hat: h.ID, Topic: trigger, Trigger: true, Covered: acted})
		}
		for _, topic := range listed(h) {
			edges = append(edges, Edge{Hat: h.ID, Topic: topic})
		}
	}
	for i, edge := range edges {
		edges[i].Covered = edge.Covered || slices.ContainsFunc(trace, edge.takenBy)
	}
	return edges
}

// listed leaves out what an agent may publish only by implication.
func listed(h *hats.Hat) []string {
	if h.Agent == nil {
		return h.Topics()
	}
	return h.Agent.Publishes
}

func (e Edge) takenBy(entry Entry) bool {
	hat := entry.Source
	if e.Trigger {
		hat = entry.Triggered
	}
	return hat == e.Hat && entry.Refusal == "" && hats.Match(e.Topic, entry.Topic)
}

// Uncovered picks the edges that no case took.
func Uncovered(edges []Edge) []Edge {
	return slices.DeleteFunc(slices.Clone(edges), func(e Edge) bool { return e.Covered })
}
