package checker

import (
	"math"
	"slices"
)

const unbounded = math.MaxInt32

// turns counts the agent turns of the shortest and the longest run.
func (c *checker) turns() {
	limit := c.w.Loop.MaxIterations
	c.Fewest, c.Most = -1, limit
	if !c.thinned && !c.stopped {
		c.Most = min(limit, c.longest(c.starts, map[*state]int{}))
	}
	last := c.shortest(true)
	if last == nil {
		last = c.shortest(false)
	}
	if last == nil {
		return
	}
	c.Fewest, c.Shortest = 0, last.trace()
	for t := last; t != nil; t = t.previous() {
		c.Fewest += c.cost(t)
	}
	if c.Fewest > limit {
		c.warn(ruleIterations, "", c.w.Locate("event_loop", "max_iterations"), last,
			"max_iterations is %d, but the shortest run that completes takes %d agent turns", limit, c.Fewest)
	}
}

// cost gives the turns that a step stands for: one for each item of a fixed list.
func (c *checker) cost(t *transition) int {
	if !t.byAgent() {
		return 0
	}
	turns := 1
	if t.Fails {
		turns = c.w.Loop.MaxConsecutiveFailures
	}
	for _, id := range t.from.control.within {
		if n, fixed := itemCount(c.w.Hat(id).ForEach); fixed {
			turns = min(unbounded, turns*n)
		}
	}
	return turns
}

// troubled reports that an agent failed in the step, or a scope did.
func (t *transition) troubled() bool { return t.Fails || len(t.collapses) > 0 }

// shortest returns the last step of the completing run with the fewest turns. It
// links a copy of the steps that lead there, since the search found the way with
// the fewest steps, which may have more turns.
func (c *checker) shortest(smooth bool) *transition {
	turns, via := map[*state]int{}, map[*state]*transition{}
	var best *transition
	fewest := unbounded
	for queue := slices.Clone(c.starts); len(queue) > 0; queue = queue[1:] {
		t := queue[0]
		n := turns[t.from] + c.cost(t)
		switch old, met := turns[t.to]; {
		case t.refused || smooth && t.troubled():
		case t.completes() && n < fewest:
			best, fewest = t, n
		case t.to != nil && (!met || n < old):
			turns[t.to], via[t.to] = n, t
			queue = append(queue, t.to.out...)
		}
	}
	return rethread(best, via)
}

func rethread(t *transition, via map[*state]*transition) *transition {
	if t == nil {
		return nil
	}
	step := *t
	step.guessed = len(t.Assumed) > 0
	if t.from != nil {
		from := *t.from
		from.via = rethread(via[t.from], via)
		step.from, step.guessed = &from, step.guessed || from.via.guessed
	}
	return &step
}

// longest gives the most turns that can follow any of the steps.
func (c *checker) longest(steps []*transition, known map[*state]int) (most int) {
	for _, t := range steps {
		if t.refused {
			continue
		}
		if t.byAgent() && slices.ContainsFunc(t.from.control.within, c.openEnded) {
			return unbounded
		}
		if _, met := known[t.to]; !met && t.to != nil {
			known[t.to] = unbounded // which stands, if the state leads back to itself
			known[t.to] = c.longest(t.to.out, known)
		}
		most = max(most, known[t.to])
		if !t.Fails {
			most = max(most, min(unbounded, c.cost(t)+known[t.to]))
		}
	}
	return most
}

func (c *checker) openEnded(forEach string) bool { return !c.w.Hat(forEach).ForEach.Items.Static }
