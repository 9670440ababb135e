package checker

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/lang/graph"
)

// A thinner keeps a large search from trying every combination of counters. A
// state is worth expanding only if one counter, taken alone, is new at its
// control, and has not since been taken further. That turns a product of
// budgets into their sum, and every state kept is still a real one.
type thinner struct {
	// refills gives, for a budget, the hats and topics that count its grants.
	refills map[string][]string
	// ample holds the budgets whose end no finding hangs on.
	ample    map[string]bool
	met      map[sighting]bool
	furthest map[string]int
}

// A facet is one counter and its value.
type facet struct {
	counter string
	n       int
}

type sighting struct {
	facet
	at *control
}

func newThinner(g *graph.Graph) thinner {
	t := thinner{refills: map[string][]string{}, ample: map[string]bool{}, met: map[sighting]bool{}, furthest: map[string]int{}}
	for _, n := range g.Nodes {
		t.ample[n.ID] = ample(n)
		if n.Ask == nil {
			continue
		}
		for _, choice := range n.Ask.Choices {
			for hat := range choice.Grant {
				t.refills[hat] = append(t.refills[hat], n.ID, choice.Topic, hat+".exhausted")
			}
		}
	}
	return t
}

// ample reports a budget that is too large to starve its hat, and whose end no hat takes.
func ample(n *graph.Node) bool {
	const few = 3
	limit, _ := strconv.Atoi(n.Budget())
	return limit > few && !slices.ContainsFunc(n.Out, func(e graph.Edge) bool { return e.Topic == n.ID+".exhausted" })
}

// news lists the facets that a control has not been met with. A budget is taken
// together with what counts its grants, so that it runs out after each of them.
func (t *thinner) news(c *control, counters []eventloop.Counter) (fresh []facet) {
	for _, counter := range counters {
		if t.ample[counter.Hat] {
			continue
		}
		f := facet{n: counter.N, counter: c.mode + strings.Join(c.within[:counter.Scope], " ") + ";" + counter.Hat + ";" + counter.Topic}
		for _, other := range counters {
			if slices.Contains(t.refills[counter.Hat], other.Hat+other.Topic) {
				f.counter += spell(other)
			}
		}
		if furthest, met := t.furthest[f.counter]; !met || f.n > furthest {
			t.furthest[f.counter] = f.n
		}
		if !t.met[sighting{f, c}] {
			t.met[sighting{f, c}], fresh = true, append(fresh, f)
		}
	}
	return fresh
}

// overtaken reports that other states have taken all of the facets further.
func (t *thinner) overtaken(facets []facet) bool {
	return !slices.ContainsFunc(facets, func(f facet) bool { return f.n >= t.furthest[f.counter] })
}
