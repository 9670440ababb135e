package checker

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/lang/graph"
)

// silence looks for a hat that can send work back, but whose default lets it pass.
func (c *checker) silence() {
	for _, n := range c.graph.Nodes {
		if n.Agent == nil || n.Agent.DefaultPublishes == "" || !n.Reached {
			continue
		}
		topic, pos := n.Agent.DefaultPublishes, c.w.Locate("hats", n.ID, "default_publishes")
		if topic == c.w.Loop.CompletionPromise {
			c.warn(ruleSilence, n.ID, pos, c.firstTurn(Move{Hat: n.ID, Silent: true}),
				"the default of %s is %s, but silence never completes a run: such a turn is a failed try; remove default_publishes", n.ID, topic)
			continue
		}
		rejections := c.rejections(n)
		others := slices.DeleteFunc(slices.Clone(rejections), func(t string) bool { return t == topic })
		if len(others) > 0 && c.taken(n, topic) && (!slices.Contains(rejections, topic) || c.bringsNewWork(n, topic)) {
			c.warn(ruleSilence, n.ID, pos, c.firstTurn(Move{Hat: n.ID, Silent: true}),
				"silence counts as approval: if %s emits nothing, the default publishes %s, and never %s; remove default_publishes, so that it is asked again",
				n.ID, topic, strings.Join(others, " or "))
		}
	}
}

func (c *checker) taken(n *graph.Node, topic string) bool {
	return slices.ContainsFunc(n.Out, func(e graph.Edge) bool { return e.Topic == topic && e.Taken() })
}

// rejections lists the hat's topics after which the work fails, or cannot be
// finished without coming past the hat again.
func (c *checker) rejections(n *graph.Node) (topics []string) {
	for _, e := range n.Out {
		rejects := e.Kind == graph.ItemFailed || e.Kind == graph.Aborts || e.Kind == graph.Wakes && !c.finishesWithout(n, e.To)
		if rejects && !e.Engine && !slices.Contains(topics, e.Topic) {
			topics = append(topics, e.Topic)
		}
	}
	return topics
}

func (c *checker) finishesWithout(judge *graph.Node, from string) bool {
	if len(c.w.Owners()) == 0 && judge.Scope == "" {
		// Any hat may complete, so ask only whether the work comes back to the judge.
		return !c.graph.Reach([]string{from})[judge.ID]
	}
	finishes := func(e graph.Edge) bool {
		return e.Kind == graph.Completes && judge.Scope == "" || e.Kind == graph.ItemOK && e.To == judge.Scope
	}
	for id := range c.graph.Reach([]string{from}, judge.ID, judge.Scope) {
		if slices.ContainsFunc(c.graph.Node(id).Out, finishes) {
			return true
		}
	}
	return false
}

// bringsNewWork reports that the topic is also how work sets out before the
// judge has seen any: publishing it again says "next", and not "again".
func (c *checker) bringsNewWork(judge *graph.Node, topic string) bool {
	var first []string
	for _, e := range c.graph.Entries {
		first = append(first, e.To)
	}
	for id := range c.graph.Reach(first, judge.ID) {
		if c.taken(c.graph.Node(id), topic) {
			return true
		}
	}
	return false
}
