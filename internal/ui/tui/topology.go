package tui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/live"
)

func hatName(h *live.Hat) row {
	name := row{blank(2 * h.Depth), mark(h.Outcome), in(normal, h.ID)}
	switch {
	case h.Asking:
		name[1], name[2].tone = in(warn, "? "), warn
	case h.Working > 0:
		name[2].tone = active
	case h.Outcome == "":
		name[2].tone = dim
	}
	if h.Working > 1 {
		name = append(name, in(accent, " ×"+strconv.Itoa(h.Working)))
	}
	return name
}

// hatBudget gives the hat's activations in the open scope that has had most.
func hatBudget(h *live.Hat) row {
	switch b := h.Budget; {
	case b.Limit != nil && b.Used == 0 && h.Latest > 0:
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

// hatTargets names where the hat's own topics lead.
func hatTargets(h *live.Hat) (targets []string) {
	for _, edge := range h.Out {
		target := edge.Target()
		if edge.Taken() && !edge.Engine && !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
	}
	return targets
}

func hatRows(h *live.Hat, width int, routes bool) []row {
	rows := []row{spread(hatName(h), hatBudget(h), width)}
	if routes {
		for _, target := range hatTargets(h) {
			rows = append(rows, row{blank(2*h.Depth + 2), in(dim, "→ "+target)})
		}
	}
	return rows
}

// topology draws as much as fits: every route, or those of the busy hats, or
// no more than the hats nearest to the busy ones.
func topology(all []*live.Hat, width, height int) (rows []row) {
	for _, routes := range []func(*live.Hat) bool{func(*live.Hat) bool { return true }, (*live.Hat).Busy} {
		rows = nil
		for _, h := range all {
			rows = append(rows, hatRows(h, width, routes(h))...)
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
func byInterest(all []*live.Hat) []*live.Hat {
	var foci []int
	latest := 0
	for i, h := range all {
		if h.Busy() {
			foci = append(foci, i)
		} else if h.Latest > all[latest].Latest {
			latest = i
		}
	}
	if foci == nil {
		foci = []int{latest}
	}
	distance := map[*live.Hat]int{}
	for i, h := range all {
		distance[h] = len(all)
		for _, focus := range foci {
			distance[h] = min(distance[h], max(i-focus, focus-i))
		}
		if h.Outcome == history.Working {
			distance[h] = min(distance[h], 1)
		}
	}
	return slices.SortedStableFunc(slices.Values(all), func(a, b *live.Hat) int { return distance[a] - distance[b] })
}

// fold draws the hats to be shown, and a count for each stretch of the others.
func fold(all, shown []*live.Hat, width int) (rows []row) {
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
			rows = append(rows, hatRows(h, width, false)...)
		}
	}
	return rows
}

func routesRow(h *live.Hat, width int) row {
	const nameWidth = 30
	r := spread(hatName(h), hatBudget(h), min(nameWidth, width/2))
	if next := hatTargets(h); next != nil {
		r = append(r, in(dim, "  → "+strings.Join(next, ", ")))
	}
	return r
}

func hatPage(h *live.Hat) *page {
	text := strings.TrimSpace(h.Description+"\n"+strings.Join(h.Facts(), ", ")) + "\n\nTakes " + strings.Join(h.Triggers, ", ") + "\n"
	for _, edge := range h.Out {
		text += "\n" + edge.Topic + " → " + edge.Target()
	}
	return &page{title: h.ID, text: strings.TrimSpace(text)}
}
