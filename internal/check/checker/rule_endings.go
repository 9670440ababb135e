package checker

import (
	"cmp"
	"slices"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
)

// deadEnds looks for a scope with nothing left to do, and for an agent that
// has nothing to say which would be accepted.
func (c *checker) deadEnds() {
	for _, t := range c.transitions {
		for _, end := range t.collapses {
			if end.Reason == eventloop.DeadEnd {
				c.deadEnd(t, end)
			}
		}
	}
	for _, s := range c.states {
		last := len(s.out) - 1
		if last < 0 || !s.out[last].Fails || !s.out[last].byAgent() || len(s.out[last].collapses) == 0 {
			continue
		}
		hat := s.out[last].Hat
		if !slices.ContainsFunc(s.out, func(t *transition) bool { return !t.Fails && (!t.refused || t.triesToComplete(c.w) != nil) }) {
			c.warn(ruleDeadEnd, hat, c.w.Locate("hats", hat, "publishes"), s.out[last],
				"dead end: nothing that %s can emit is taken, so every try of it fails", hat)
		}
	}
}

func (c *checker) deadEnd(t *transition, end collapse) {
	h, topic, what := c.w.Hat(end.Hat), end.after.Topic, "the run"
	if end.after.Scope != "" {
		what = "the item"
	}
	switch {
	case topic != "" && end.after.Triggered == "":
		from := end.after.Source
		c.warn(ruleDeadEnd, from+" "+topic, c.locate(from, topic), t, "dead end: %s %s, so %s has nothing left to do", c.nobodyTakes(topic), topic, what)
	case h != nil && !stopsOnPurpose(h):
		c.warn(ruleDeadEnd, h.ID, h.Pos, t, "dead end: %s publishes nothing, and leaves nothing to do", h.ID)
	}
}

func (c *checker) nobodyTakes(topic string) string {
	if len(eventloop.Takers(c.w, topic)) > 0 {
		return "no guard holds for"
	}
	return "no hat takes"
}

// stopsOnPurpose knows a command with no topic at all: it is there to end the run with a message.
func stopsOnPurpose(h *hats.Hat) bool { return h.Run != nil && len(h.Topics()) == 0 }

// budgets looks for a budget that is too small to go round once more, and that
// no hat refills or answers for.
func (c *checker) budgets() {
	for _, t := range c.transitions {
		for _, end := range t.collapses {
			if end.Reason != eventloop.MaxActivations || end.after.Topic != end.Hat+".exhausted" {
				continue
			}
			report, _ := end.after.Payload.Value().(map[string]any)
			limit, _ := report["limit"].(int)
			if limit <= max(1, c.needed(end.Hat)) && !c.recalledByCoordinator(t, end.Hat) {
				c.warn(ruleStarved, end.Hat, c.w.Locate("hats", end.Hat, "max_activations"), t,
					"%s is starved: %s exhausts its max_activations (%d), and no hat takes %s; raise the budget, or add a hat for that topic",
					end.Hat, c.demand(end.Hat, limit), limit, end.after.Topic)
			}
		}
	}
}

func (c *checker) demand(hat string, limit int) string {
	if limit == 0 || c.Shortest == nil || limit < c.needed(hat) {
		return "the shortest way there"
	}
	return "one rework or a second task"
}

// needed counts a hat's moves in the shortest run.
func (c *checker) needed(hat string) (n int) {
	for _, step := range cmp.Or(c.Shortest, &Trace{}).Steps {
		if step.Hat == hat {
			n++
		}
	}
	return n
}

// recalledByCoordinator reports whether the coordinator moved since the hat last
// did. The way back to the hat is then the coordinator's choice, and no route in the file.
func (c *checker) recalledByCoordinator(t *transition, hat string) bool {
	for ; c.w.Coordinator != nil && t != nil && t.Hat != hat; t = t.previous() {
		if t.Hat == c.w.Coordinator.ID {
			return true
		}
	}
	return false
}
