package checker

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
)

// cycles looks for hats that can only wake each other, until something fails
// or a limit is reached. It goes by controls, so a budget is no way out unless
// a hat takes its exhaustion.
func (c *checker) cycles() {
	if c.w.Loop.Persistent {
		return
	}
	for _, t := range c.transitions {
		for _, end := range t.collapses {
			if end.Reason == eventloop.Stalled {
				c.warn(ruleCycle, end.Hat, c.w.Hat(end.Hat).Pos, t, "cycle with no way out: %s keeps being triggered, and nothing runs in between", end.Hat)
			}
		}
	}
	if c.stopped {
		return
	}
	next, free := c.controlGraph()
	for _, s := range c.states {
		if free[s.control] {
			continue
		}
		if ring := closedRing(next, s.control); ring != nil {
			c.reportRing(s, ring)
			for _, member := range ring {
				free[member] = true
			}
		}
	}
}

// controlGraph gives each control's successors, and the controls that have a way out.
func (c *checker) controlGraph() (next map[*control][]*control, free map[*control]bool) {
	next, before := map[*control][]*control{}, map[*control][]*control{}
	var exits []*control
	for _, t := range c.transitions {
		switch {
		case t.from == nil || t.refused || t.breaksDown():
		case t.control == nil:
			exits = append(exits, t.from.control)
		case !slices.Contains(next[t.from.control], t.control):
			next[t.from.control] = append(next[t.from.control], t.control)
			before[t.control] = append(before[t.control], t.from.control)
		}
	}
	free = map[*control]bool{}
	for _, control := range spread(before, exits) {
		free[control] = true
	}
	return next, free
}

// breaksDown reports a failure or a spent budget that no hat took.
func (t *transition) breaksDown() bool {
	return len(t.collapses) > 0 && t.collapses[0].Reason != eventloop.DeadEnd
}

// spread lists the given controls and all that the links lead to.
func spread(links map[*control][]*control, from []*control) (all []*control) {
	met := map[*control]bool{}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		if c := queue[0]; !met[c] {
			met[c], all, queue = true, append(all, c), append(queue, links[c]...)
		}
	}
	return all
}

// closedRing returns all that follows a control, if each of those leads back to it.
func closedRing(next map[*control][]*control, start *control) []*control {
	ring, before := spread(next, next[start]), map[*control][]*control{}
	for _, from := range ring {
		for _, to := range next[from] {
			before[to] = append(before[to], from)
		}
	}
	if !slices.Contains(ring, start) || len(spread(before, []*control{start})) < len(ring) {
		return nil
	}
	return ring
}

func (c *checker) reportRing(entry *state, ring []*control) {
	var ids []string
	for _, s := range c.states {
		if len(s.out) > 0 && slices.Contains(ring, s.control) && !slices.Contains(ids, s.out[0].Hat) {
			ids = append(ids, s.out[0].Hat)
		}
	}
	if c.w.Coordinator != nil && slices.Contains(ids, c.w.Coordinator.ID) {
		return // It can wake any hat, so the fault is that there is no way to complete.
	}
	c.warn(ruleCycle, strings.Join(slices.Sorted(slices.Values(ids)), " "), c.w.Hat(ids[0]).Pos, entry.via,
		"cycle with no way out: from here only %s can follow, until one fails or a limit is reached", strings.Join(ids, ", "))
}
