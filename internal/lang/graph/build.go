package graph

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
)

// New builds the graph of a workflow.
func New(w *hats.Workflow) *Graph {
	g := &Graph{byID: map[string]*Node{}}
	for _, h := range w.Hats {
		g.byID[h.ID] = &Node{Hat: h}
		g.Nodes = append(g.Nodes, g.byID[h.ID])
	}
	b := &builder{Graph: g, w: w, visited: map[place]bool{}, placed: map[string]bool{}, reached: true}
	g.Entries = b.follow(Edge{Topic: w.Loop.StartingEvent}, "")
	if g.Entries[0].Kind == Coordinated {
		b.visit(b.firstDelegate())
	}
	b.drain()
	for _, topic := range resumeEvents(w) {
		g.Entries = append(g.Entries, b.follow(Edge{Topic: topic}, "")...)
		b.drain()
	}
	b.reached = false
	for _, n := range g.Nodes {
		if !b.placed[n.ID] {
			b.visit(place{hat: n.ID})
			b.drain()
		}
	}
	return g
}

func resumeEvents(w *hats.Workflow) []string {
	topics := []string{w.Loop.ResumeEvent}
	for _, h := range w.Hats {
		topics = append(topics, h.ResumeEvent)
	}
	slices.Sort(topics)
	return slices.DeleteFunc(slices.Compact(topics), func(topic string) bool { return topic == "" })
}

// A place is a hat in one of the scopes where it works.
type place struct{ hat, scope string }

type builder struct {
	*Graph
	w       *hats.Workflow
	queue   []place
	visited map[place]bool
	placed  map[string]bool
	reached bool
}

func (b *builder) visit(p place) {
	n := b.byID[p.hat]
	// What only a stray hat wakes says nothing of the hats that a run reaches.
	if n == nil || b.visited[p] || n.Reached && !b.reached {
		return
	}
	if !b.placed[n.ID] {
		b.placed[n.ID], n.Scope, n.Reached = true, p.scope, b.reached
	}
	b.visited[p], b.queue = true, append(b.queue, p)
}

func (b *builder) drain() {
	for ; len(b.queue) > 0; b.queue = b.queue[1:] {
		p := b.queue[0]
		n := b.byID[p.hat]
		for _, e := range b.sent(n.Hat) {
			scope := p.scope
			if n.ForEach != nil && e.Topic == n.ForEach.Start {
				scope = n.ID
			}
			for _, edge := range b.follow(e, scope) {
				if (edge.Taken() || !e.Engine) && !slices.Contains(n.Out, edge) {
					n.Out = append(n.Out, edge)
				}
			}
		}
	}
}

// firstDelegate guesses whom a coordinator that starts the run is meant to
// wake: the first hat that no other wakes, else the first of all.
func (b *builder) firstDelegate() place {
	var published []string
	for _, h := range b.w.Hats {
		published = append(published, h.Topics()...)
	}
	var first place
	for _, h := range b.w.Hats {
		if len(h.Triggers) == 0 {
			continue
		}
		if !slices.ContainsFunc(published, func(topic string) bool { return hats.MatchAny(h.Triggers, topic) }) {
			return place{hat: h.ID}
		}
		if first.hat == "" {
			first.hat = h.ID
		}
	}
	return first
}

// sent lists what can come of a hat, as edges that lead nowhere yet.
func (b *builder) sent(h *hats.Hat) (edges []Edge) {
	add := func(engine bool, topics ...string) {
		for _, topic := range Concrete(b.w, topics) {
			edges = append(edges, Edge{From: h.ID, Topic: topic, Engine: engine})
		}
	}
	add(false, slices.DeleteFunc(h.Topics(), func(topic string) bool { return topic == eventloop.TopicQuestion })...)
	if h.ForEach != nil {
		add(true, h.ForEach.Abort...)
	}
	if h.MaxActivations != nil {
		add(true, h.ID+".exhausted")
	}
	add(true, h.ID+".failed")
	if h.Agent != nil && h.Agent.Concurrency > 1 {
		add(true, "wave.worker.failed")
	}
	if h.Agent != nil && slices.ContainsFunc(b.w.Hats, takesAnswers) {
		add(true, eventloop.TopicResponse)
	}
	return edges
}

func takesAnswers(h *hats.Hat) bool { return slices.Contains(h.Triggers, eventloop.TopicResponse) }

// follow gives the ways that a topic can go in a scope, and visits their hats.
func (b *builder) follow(e Edge, scope string) (edges []Edge) {
	e.Kind, e.To = b.fate(e.Topic, scope)
	if e.Kind != Wakes {
		return []Edge{e}
	}
	for _, e.To = range eventloop.Takers(b.w, e.Topic) {
		b.visit(place{e.To, scope})
		edges = append(edges, e)
	}
	if len(edges) > 0 {
		return edges
	}
	e.Kind = Untaken
	if b.w.Coordinator != nil && scope == "" {
		e.Kind = Coordinated
	}
	return []Edge{e}
}

// fate tells the topics that end something from those that are offered to hats.
func (b *builder) fate(topic, scope string) (kind EdgeKind, to string) {
	each := &hats.ForEach{}
	if scope != "" {
		each = b.byID[scope].ForEach
	}
	switch {
	case topic == b.w.Loop.CancellationPromise:
		return Cancels, ""
	case hats.MatchAny(each.Abort, topic):
		return Aborts, scope
	case hats.MatchAny(each.Failed, topic):
		return ItemFailed, scope
	case hats.MatchAny(each.OK, topic):
		return ItemOK, scope
	case topic != b.w.Loop.CompletionPromise:
		return Wakes, ""
	case scope == "":
		return Completes, ""
	}
	return Untaken, ""
}

// Concrete replaces each pattern with those of the workflow's topics and
// patterns that it covers. One that covers none stays as it is.
func Concrete(w *hats.Workflow, patterns []string) (topics []string) {
	for _, pattern := range patterns {
		covered := []string{pattern}
		if strings.Contains(pattern, "*") {
			if awaited := awaitedUnder(w, pattern); len(awaited) > 0 {
				covered = awaited
			}
		}
		for _, topic := range covered {
			if !slices.Contains(topics, topic) {
				topics = append(topics, topic)
			}
		}
	}
	return topics
}

func awaitedUnder(w *hats.Workflow, pattern string) []string {
	awaited := slices.Clone(w.Loop.RequiredEvents)
	for _, h := range w.Hats {
		awaited = append(awaited, h.Triggers...)
		if each := h.ForEach; each != nil {
			awaited = slices.Concat(awaited, each.OK, each.Failed, each.Abort)
		}
	}
	return slices.DeleteFunc(awaited, func(topic string) bool {
		return !hats.Match(pattern, topic) || topic == w.Loop.CompletionPromise
	})
}
