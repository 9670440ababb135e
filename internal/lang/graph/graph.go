// Package graph models who can wake whom in a workflow, and draws it. The
// model takes every guard to go both ways and no budget to run out, so it
// holds every route that a run can take, and perhaps more.
package graph

import (
	"slices"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/text/lists"
)

// A Graph is the topology of one workflow.
type Graph struct {
	// Nodes are in the order of the file.
	Nodes []*Node
	// Entries are the edges by which a run starts, or is resumed.
	Entries []Edge

	byID map[string]*Node
}

// A Node is a hat.
type Node struct {
	*hats.Hat
	// Scope is the for_each hat in whose items it works, or "" at the top. A
	// hat that works in several scopes has the first.
	Scope string
	// Reached reports that some route leads to it from an entry.
	Reached bool
	// Folded counts the hats that the node stands for, if it is a part in an outline.
	Folded int
	Out    []Edge
}

// An Edge is a topic on its way from a hat.
type Edge struct {
	// From is "" for an entry.
	From  string
	Topic string
	Kind  EdgeKind
	// To is the hat that takes the topic, or the for_each whose item it ends.
	To string
	// Engine marks a topic that ralph publishes about the hat, such as HAT.failed.
	Engine bool
}

// An EdgeKind says what becomes of a topic.
type EdgeKind int

// The kinds of edge.
const (
	Wakes EdgeKind = iota
	Completes
	Cancels
	ItemOK
	ItemFailed
	Aborts
	// Coordinated is a topic that only wakes the coordinator.
	Coordinated
	Untaken
)

// Taken reports that the topic is more than a note.
func (e Edge) Taken() bool { return e.Kind != Untaken && e.Kind != Coordinated }

// Node returns the node of a hat, or nil.
func (g *Graph) Node(id string) *Node { return g.byID[id] }

// Within lists the hats of one scope.
func (g *Graph) Within(scope string) []*Node {
	return lists.Filter(g.Nodes, func(n *Node) bool { return n.Scope == scope })
}

// Edges lists them all, the entries first.
func (g *Graph) Edges() []Edge {
	all := slices.Clone(g.Entries)
	for _, n := range g.Nodes {
		all = append(all, n.Out...)
	}
	return all
}

// Reach gives the hats that can be reached from the given ones, those
// included, without passing any hat to avoid.
func (g *Graph) Reach(from []string, avoid ...string) map[string]bool {
	reached := map[string]bool{}
	var visit func(id string)
	visit = func(id string) {
		if n := g.byID[id]; n != nil && !slices.Contains(avoid, id) && !reached[id] {
			reached[id] = true
			for _, e := range n.Out {
				visit(e.To)
			}
		}
	}
	for _, id := range from {
		visit(id)
	}
	return reached
}

// Body names the kind of hat, by its key in a file.
func (n *Node) Body() string {
	switch {
	case n.Folded > 0:
		return "use"
	case n.Run != nil:
		return "run"
	case n.Ask != nil:
		return "ask"
	case n.ForEach != nil:
		return "for_each"
	case n.Publish != nil:
		return "publish"
	}
	return "agent"
}
