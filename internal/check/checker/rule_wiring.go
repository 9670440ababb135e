package checker

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/graph"
	"github.com/ralph/ralph/internal/text/phrase"
)

// triggers looks for hats, and single triggers, that nothing wakes.
func (c *checker) triggers() {
	edges := c.graph.Edges()
	for _, n := range c.graph.Nodes {
		idle := idleTriggers(n.Hat, edges)
		switch {
		case !n.Reached:
			c.warn(ruleUnreachable, n.ID, c.w.Locate("hats", n.ID, "triggers"), nil, "nothing triggers %s: %s", n.ID, c.whyUnreached(n, idle, edges))
		case len(idle) == len(n.Triggers):
			// This is where the coordinator starts the run.
		default:
			for _, trigger := range idle {
				c.warn(ruleUnpublished, n.ID+" "+trigger, c.w.Locate("hats", n.ID, "triggers", trigger), nil,
					"no hat publishes %s, which %s waits for%s", trigger, n.ID, nearest(trigger, looseEnds(edges)))
			}
		}
	}
}

// idleTriggers lists those of a hat's triggers that nothing publishes.
func idleTriggers(h *hats.Hat, edges []graph.Edge) []string {
	return slices.DeleteFunc(slices.Clone(h.Triggers), func(trigger string) bool {
		return slices.ContainsFunc(edges, func(e graph.Edge) bool { return hats.Match(trigger, e.Topic) })
	})
}

func (c *checker) whyUnreached(n *graph.Node, idle []string, edges []graph.Edge) string {
	switch {
	case len(n.Triggers) == 0:
		return "it has no triggers"
	case len(idle) == len(n.Triggers):
		return "no hat publishes " + strings.Join(idle, " or ") + nearest(idle[0], looseEnds(edges))
	case slices.ContainsFunc(edges, func(e graph.Edge) bool { return e.Kind == graph.Wakes && e.To == n.ID }):
		return "only hats that are never triggered themselves publish its topics"
	}
	return "its topics always go to another hat, or end an item or the run"
}

// looseEnds lists the topics that nobody takes, of which one may be misspelt.
func looseEnds(edges []graph.Edge) (topics []string) {
	for _, e := range edges {
		if !e.Taken() {
			topics = append(topics, e.Topic)
		}
	}
	return topics
}

func nearest(topic string, candidates []string) string {
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(c string) bool { return c == topic })
	if near := phrase.Nearest(topic, candidates); near != "" {
		return "; is " + near + " meant to be the same?"
	}
	return ""
}

// untaken looks for topics that a hat lists and nobody takes.
func (c *checker) untaken() {
	wanted := []string{c.w.Loop.CompletionPromise}
	edges := c.graph.Edges()
	for _, h := range c.w.Hats {
		wanted = append(wanted, idleTriggers(h, edges)...)
	}
	for _, e := range edges {
		if e.Taken() || !c.meantToWake(e) {
			continue
		}
		pos, hint := c.locate(e.From, e.Topic), nearest(e.Topic, wanted)
		if e.From != "" {
			c.warn(ruleUntaken, e.From+" "+e.Topic, pos, c.firstEmitting(e), "no hat takes %s, which %s publishes%s", e.Topic, e.From, hint)
		} else if e.Topic == c.w.Loop.StartingEvent {
			c.warn(ruleUntaken, e.Topic, pos, nil, "no hat takes the starting event, %s%s", e.Topic, hint)
		} else {
			c.warn(ruleUntaken, e.Topic, c.w.Locate("event_loop", "resume_event"), nil, "no hat takes the resume event, %s%s", e.Topic, hint)
		}
	}
}

// meantToWake leaves out the topics that have another use, or that only prose names.
func (c *checker) meantToWake(e graph.Edge) bool {
	_, counted := c.counts[e.Topic]
	if counted || slices.Contains(c.w.Loop.RequiredEvents, e.Topic) || strings.HasPrefix(e.Topic, "human.") {
		return false
	}
	h := c.w.Hat(e.From)
	if h == nil {
		// A file may leave the start to the coordinator.
		return e.Kind == graph.Untaken || len(c.w.Hats) > 0 && c.w.Locate("event_loop", "starting_event") != c.w.Locate("event_loop")
	}
	if slices.ContainsFunc(c.graph.Node(h.ID).Out, func(o graph.Edge) bool { return o.Topic == e.Topic && o.Taken() }) {
		return false // It is taken in another scope.
	}
	if h.Agent != nil && c.w.Version > 0 && c.w.Topics[e.Topic].Description != "" {
		return false // Described under `events`, it is a note on purpose and no slip of the pen.
	}
	return h.Agent == nil || slices.Contains(h.Agent.Publishes, e.Topic) || e.Topic == h.Agent.DefaultPublishes
}

// firstEmitting gives the shortest way to a hat's topic, or nil.
func (c *checker) firstEmitting(e graph.Edge) *transition {
	for _, t := range c.transitions {
		if slices.Contains(t.Published, e.Topic) || t.Hat == e.From && slices.Contains(t.Topics, e.Topic) {
			if len(t.collapses) > 0 {
				return nil // The dead end has this trace.
			}
			return t.illustration()
		}
	}
	return c.firstTurn(Move{Hat: e.From, Topics: []string{e.Topic}})
}

// illustration returns a copy that is not marked as guessed, for the trace of a
// finding that holds however the guards go.
func (t *transition) illustration() *transition {
	sure := *t
	sure.guessed = false
	return &sure
}
