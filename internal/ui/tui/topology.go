package tui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/live"
)

// A hat is one that can be drawn.
type hat struct{ *live.Hat }

func (s *snapshot) hats() (all []*hat) {
	for _, h := range s.Hats() {
		all = append(all, &hat{h})
	}
	return all
}

func (h *hat) name() row {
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

// used gives the hat's activations in the open scope that has had most.
func (h *hat) used() row {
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
			rows = append(rows, row{blank(2*h.Depth + 2), in(dim, "→ "+target)})
		}
	}
	return rows
}

// topology draws as much as fits: every route, or those of the busy hats, or
// no more than the hats nearest to the busy ones.
func topology(all []*hat, width, height int) (rows []row) {
	for _, routes := range []func(*hat) bool{func(*hat) bool { return true }, (*hat).Busy} {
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
		if h.Busy() {
			foci = append(foci, i)
		} else if h.Latest > all[latest].Latest {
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
		if h.Outcome == history.Working {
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
