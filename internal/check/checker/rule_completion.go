package checker

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/graph"
)

// completion looks for a way to complete. Only the wiring can prove that there
// is none: the search assumes too much, so what it fails to find is a warning.
func (c *checker) completion() {
	if c.w.Loop.Persistent {
		return
	}
	pos := c.w.Locate("hats")
	if owners := c.w.Owners(); len(owners) > 0 {
		pos = c.locate(owners[0].ID, c.w.Loop.CompletionPromise)
	}
	if why := c.impossible(); why != "" {
		c.warn(ruleNoCompletion, "", pos, nil, "there is no way to complete: %s", why)
		if !c.reachable(func(e graph.Edge) bool { return e.Kind == graph.Cancels }) {
			c.Findings[len(c.Findings)-1].Severity = hats.Error
		}
	} else if !c.stopped && !slices.ContainsFunc(c.transitions, (*transition).completes) {
		c.warn(ruleNoCompletion, "", pos, nil, "no way to complete was found: %s", c.obstacle())
	}
}

func (t *transition) completes() bool {
	return t.ending != nil && t.ending.Reason == eventloop.Completed
}

// impossible says why no run can complete, whatever its agents do.
func (c *checker) impossible() string {
	promise, owners := c.w.Loop.CompletionPromise, c.w.Owners()
	var names []string
	for _, h := range owners {
		names = append(names, h.ID)
	}
	unreached := fmt.Sprintf("only %s may publish %s, and no run gets there", strings.Join(names, " or "), promise)
	switch {
	case c.w.Coordinator != nil || !c.w.Loop.EnforceHatScope:
		if len(owners) > 0 && !slices.ContainsFunc(owners, func(h *hats.Hat) bool { return len(h.Triggers) > 0 }) {
			return unreached
		}
		return ""
	case c.reachable(func(e graph.Edge) bool { return e.Kind == graph.Completes }):
		return c.neverPublished()
	case c.reachable(func(e graph.Edge) bool { return e.Topic == promise }):
		return promise + " is published only inside an item, and counts only at the top"
	}
	return unreached
}

func (c *checker) neverPublished() string {
	for _, topic := range c.w.Loop.RequiredEvents {
		engines := strings.HasPrefix(topic, "human.") || strings.HasSuffix(topic, ".failed") || strings.HasSuffix(topic, ".exhausted")
		if !engines && !c.reachable(func(e graph.Edge) bool { return e.Topic == topic }) {
			return fmt.Sprintf("required_events lists %s, which no run publishes", topic)
		}
	}
	return ""
}

func (c *checker) obstacle() string {
	if why := c.neverPublished(); why != "" {
		return why
	}
	why := "budgets, guards or required_events stand in the way of " + c.w.Loop.CompletionPromise
	if c.w.Coordinator != nil {
		return why + ", or only the coordinator can wake the hat that publishes it"
	}
	return why
}

// reachable reports whether a run can get to an edge of some kind.
func (c *checker) reachable(wanted func(graph.Edge) bool) bool {
	return slices.ContainsFunc(c.graph.Entries, wanted) ||
		slices.ContainsFunc(c.graph.Nodes, func(n *graph.Node) bool { return n.Reached && slices.ContainsFunc(n.Out, wanted) })
}

// required looks for a completion that comes before a required event, which
// the completing hat cannot supply.
func (c *checker) required() {
	promise := c.w.Loop.CompletionPromise
	for _, t := range c.transitions {
		hat := t.triesToComplete(c.w)
		if hat == nil {
			continue
		}
		for _, topic := range c.w.Loop.RequiredEvents {
			if !t.hasSeen(topic) && !hats.MatchAny(hat.Topics(), topic) {
				c.warn(ruleRequired, topic, c.w.Locate("event_loop", "required_events", topic), t,
					"%s can reach %s by a route that bypasses %s, and is then refused; route every run through %s", hat.ID, promise, topic, topic)
			}
		}
	}
}

// triesToComplete returns the hat whose promise was refused in the step, if one was.
func (t *transition) triesToComplete(w *hats.Workflow) *hats.Hat {
	for _, r := range t.refusals {
		if slices.ContainsFunc(r.Dropped, func(e eventloop.Event) bool { return e.Topic == w.Loop.CompletionPromise }) {
			return w.Hat(r.Hat)
		}
	}
	return nil
}

func (t *transition) hasSeen(topic string) bool {
	for ; t != nil; t = t.previous() {
		if slices.Contains(t.Published, topic) {
			return true
		}
	}
	return false
}
