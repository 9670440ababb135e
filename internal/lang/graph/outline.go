package graph

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/hats"
)

// A Part is an entry of the workflow's own file that uses one.
type Part struct{ Key, File string }

// PartOf gives the entry that a hat came from, or nothing if the workflow's own file holds it.
func PartOf(h *hats.Hat) (part Part) {
	for pos := h.Pos; pos.Use != nil; pos = pos.Use.Pos {
		part = Part{pos.Use.Key, strings.TrimSuffix(pos.File, ".yml")}
	}
	return part
}

// Outline gives the graph with one node for the hats that a part has in a
// scope. A hat that opens a scope stays as it is.
func (g *Graph) Outline() *Graph {
	outline := &Graph{byID: map[string]*Node{}}
	folded := outline.fold(g)
	for _, e := range g.Edges() {
		from, to := folded[e.From], folded[e.To]
		if to != nil {
			e.To = to.ID
		}
		switch {
		case from == nil:
			outline.Entries = append(outline.Entries, e)
		case from.Folded > 0 && from == to && e.Kind == Wakes:
		default:
			if e.From = from.ID; !slices.Contains(from.Out, e) {
				from.Out = append(from.Out, e)
			}
		}
	}
	return outline
}

// fold adds the nodes of an outline, and gives the one that stands for each hat.
func (g *Graph) fold(whole *Graph) map[string]*Node {
	type group struct{ key, scope string }
	groups, folded := map[group]*Node{}, map[string]*Node{}
	stays := func(n *Node) bool { return n.Pos.Use == nil || n.ForEach != nil }
	for _, n := range whole.Nodes {
		if stays(n) {
			g.byID[n.ID] = &Node{Hat: n.Hat, Scope: n.Scope, Reached: n.Reached}
		}
	}
	for _, n := range whole.Nodes {
		if stays(n) {
			folded[n.ID], g.Nodes = g.byID[n.ID], append(g.Nodes, g.byID[n.ID])
			continue
		}
		in := group{PartOf(n.Hat).Key, n.Scope}
		if groups[in] == nil {
			id := in.key
			for g.byID[id] != nil {
				id += "+"
			}
			groups[in] = &Node{Hat: &hats.Hat{ID: id, Pos: n.Pos}, Scope: n.Scope}
			g.byID[id], g.Nodes = groups[in], append(g.Nodes, groups[in])
		}
		part := groups[in]
		folded[n.ID], part.Folded, part.Reached = part, part.Folded+1, part.Reached || n.Reached
	}
	return folded
}
