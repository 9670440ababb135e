package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ralph/ralph/internal/lang/graph"
	"github.com/ralph/ralph/internal/view/history"
)

// A hat is a node of the workflow, as the run finds it now.
type hat struct {
	*graph.Node
	depth   int
	outcome history.Outcome
	// working counts its running jobs. latest is its newest job's id.
	working, latest int
	asking          bool
	budget          history.Budget
}

// hats lists the workflow's hats, each scope's under the hat that opens it.
func (s *snapshot) hats() []*hat {
	all, byID := s.within(nil, "", 0), map[string]*hat{}
	for _, h := range all {
		byID[h.ID] = h
	}
	// A resume may have dropped a hat that the run's past still names.
	find := func(id string) *hat { return cmp.Or(byID[id], &hat{}) }
	for _, j := range s.jobs {
		h := find(j.Hat)
		h.latest = j.ID
		if h.working == 0 {
			h.outcome = j.Outcome
		}
		if j.Outcome == history.Working {
			h.working++
		}
	}
	for _, b := range s.Budgets {
		if h := find(b.Hat); b.Used >= h.budget.Used {
			h.budget = b
			if b.Used > 0 && h.outcome == "" {
				h.outcome = history.OK
			}
		}
	}
	for _, it := range s.items {
		// A hat that opens scopes is as far as its least finished item.
		if h := find(it.Hat); it.Outcome != history.OK && it.Outcome != history.Pending && h.outcome != history.Working {
			h.outcome = it.Outcome
		}
	}
	for _, q := range s.core.Questions {
		find(q.Hat).asking = true
	}
	return all
}

func (s *snapshot) within(into []*hat, scope string, depth int) []*hat {
	for _, node := range s.graph.Within(scope) {
		into = s.within(append(into, &hat{Node: node, depth: depth}), node.ID, depth+1)
	}
	return into
}

func (h *hat) busy() bool { return h.working > 0 || h.asking }

func (h *hat) name() row {
	name := row{blank(2 * h.depth), mark(h.outcome), in(normal, h.ID)}
	switch {
	case h.asking:
		name[1], name[2].tone = in(warn, "? "), warn
	case h.working > 0:
		name[2].tone = active
	case h.outcome == "":
		name[2].tone = dim
	}
	if h.working > 1 {
		name = append(name, in(accent, " ×"+strconv.Itoa(h.working)))
	}
	return name
}

// used gives the hat's activations in the open scope that has had most.
func (h *hat) used() row {
	switch b := h.budget; {
	case b.Limit != nil && b.Used == 0 && h.latest > 0:
		return row{in(dim, fmt.Sprintf("–/%d", *b.Limit))} // its scopes have closed
	case b.Limit != nil && b.Used >= *b.Limit:
		return row{in(warn, fmt.Sprintf("%d/%d", b.Used, *b.Limit))}
	case b.Limit != nil:
		return row{in(dim, fmt.Sprintf("%d/%d", b.Used, *b.Limit))}
	case b.Used > 0:
		return row{in(dim, strconv.Itoa(b.Used))}
	}
	return nil
}

// next names where the hat's own topics lead.
func (h *hat) next() (targets []string) {
	for _, edge := range h.Out {
		target := edge.Target()
		if edge.Taken() && !edge.Engine && !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
	}
	return targets
}

func (h *hat) rows(width int, routes bool) []row {
	rows := []row{spread(h.name(), h.used(), width)}
	if routes {
		for _, target := range h.next() {
			rows = append(rows, row{blank(2*h.depth + 2), in(dim, "→ "+target)})
		}
	}
	return rows
}

// topology draws as much as fits: every route, or those of the busy hats, or
// no more than the hats nearest to the busy ones.
func topology(all []*hat, width, height int) (rows []row) {
	for _, routes := range []func(*hat) bool{func(*hat) bool { return true }, (*hat).busy} {
		rows = nil
		for _, h := range all {
			rows = append(rows, h.rows(width, routes(h))...)
		}
		if len(rows) <= height {
			return rows
		}
	}
	ranked := byInterest(all)
	for shown := min(len(all), height); shown > 0; shown-- {
		if rows = fold(all, ranked[:shown], width); len(rows) <= height {
			break
		}
	}
	return rows
}

// byInterest puts the busy hats first, then the scopes around them, then their neighbours.
func byInterest(all []*hat) []*hat {
	var foci []int
	latest := 0
	for i, h := range all {
		if h.busy() {
			foci = append(foci, i)
		} else if h.latest > all[latest].latest {
			latest = i
		}
	}
	if foci == nil {
		foci = []int{latest}
	}
	distance := map[*hat]int{}
	for i, h := range all {
		distance[h] = len(all)
		for _, focus := range foci {
			distance[h] = min(distance[h], max(i-focus, focus-i))
		}
		if h.outcome == history.Working {
			distance[h] = min(distance[h], 1)
		}
	}
	return slices.SortedStableFunc(slices.Values(all), func(a, b *hat) int { return distance[a] - distance[b] })
}

// fold draws the hats to be shown, and a count for each stretch of the others.
func fold(all, shown []*hat, width int) (rows []row) {
	hidden := 0
	for i, h := range all {
		visible := slices.Contains(shown, h)
		if !visible {
			hidden++
		}
		if hidden > 0 && (visible || i == len(all)-1) {
			rows, hidden = append(rows, row{in(dim, fmt.Sprintf("⋮ %d more", hidden))}), 0
		}
		if visible {
			rows = append(rows, h.rows(width, false)...)
		}
	}
	return rows
}

func routesRow(h *hat, width int) row {
	const nameWidth = 30
	r := spread(h.name(), h.used(), min(nameWidth, width/2))
	if next := h.next(); next != nil {
		r = append(r, in(dim, "  → "+strings.Join(next, ", ")))
	}
	return r
}

func hatPage(h *hat) *page {
	text := strings.TrimSpace(h.Description+"\n"+strings.Join(h.Facts(), ", ")) + "\n\nTakes " + strings.Join(h.Triggers, ", ") + "\n"
	for _, edge := range h.Out {
		text += "\n" + edge.Topic + " → " + edge.Target()
	}
	return &page{title: h.ID, text: strings.TrimSpace(text)}
}
