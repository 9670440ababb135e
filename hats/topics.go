package hats

import (
	"maps"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/lang/grammar"
	"github.com/ralph/ralph/internal/text/phrase"
)

// Topics lists all that the hat can publish. An agent's may be patterns. The
// engine's own HAT.failed and HAT.exhausted are not among them.
func (h *Hat) Topics() []string {
	if h.Agent != nil {
		return unique(slices.Concat(h.Agent.Publishes, h.Agent.Implied))
	}
	return h.listed()
}

// listed gives the topics that the file itself lists for the hat.
func (h *Hat) listed() []string {
	var topics []string
	switch {
	case h.Agent != nil:
		topics = h.Agent.Publishes
	case h.Run != nil:
		topics = []string{h.Run.OK, h.Run.Fail}
		for _, status := range slices.Sorted(maps.Keys(h.Run.Exits)) {
			topics = append(topics, h.Run.Exits[status])
		}
	case h.Ask != nil:
		for _, choice := range h.Ask.Choices {
			topics = append(topics, choice.Topic)
		}
	case h.ForEach != nil:
		topics = []string{h.ForEach.Start, h.ForEach.Done}
	case h.Publish != nil:
		topics = []string{h.Publish.Topic}
	}
	return unique(topics)
}

// Owners returns the hats that list the completion promise by name. If there
// are any, only they may complete the run.
func (w *Workflow) Owners() []*Hat { return w.listing(w.Loop.CompletionPromise) }

func (w *Workflow) listing(topic string) []*Hat {
	var hats []*Hat
	for _, h := range w.Hats {
		if slices.Contains(h.listed(), topic) {
			hats = append(hats, h)
		}
	}
	return hats
}

// published lists every topic that a hat or the engine can publish.
func (w *Workflow) published() []string {
	topics := []string{w.Loop.StartingEvent, w.Loop.ResumeEvent, w.Loop.CompletionPromise, w.Loop.CancellationPromise}
	for _, h := range w.Hats {
		topics = append(append(topics, h.Topics()...), h.ResumeEvent, h.ID+".failed", h.ID+".exhausted")
	}
	if w.Coordinator != nil {
		topics = append(topics, w.Coordinator.Topics()...)
	}
	return unique(topics)
}

func (l *loader) checkTriggers() {
	takers := map[string]*Hat{}
	for _, h := range l.w.Hats {
		if h.When != nil {
			continue
		}
		for _, trigger := range h.Triggers {
			if first := takers[trigger]; first != nil {
				l.report(Error, l.w.Locate("hats", h.ID, "triggers", trigger).inTree(), "trigger",
					"hats %s and %s both take %s; give one of them another trigger, or a `when`", first.ID, h.ID, trigger)
			} else {
				takers[trigger] = h
			}
		}
	}
}

func (l *loader) checkOwner() {
	promise := l.w.Loop.CompletionPromise
	if l.w.Version == 0 || promise == "" || len(l.w.Owners()) > 0 {
		return
	}
	var listed []string
	for _, h := range l.w.Hats {
		listed = append(listed, h.listed()...)
	}
	cure := "list it in the hat that finishes the work"
	if nearest := phrase.Nearest(promise, listed); nearest != "" {
		cure = "is " + nearest + " meant to be it?"
	}
	pos := l.w.Locate("hats")
	if pos.File == "" {
		pos = l.w.Locate("version")
	}
	set := position(l.w.tree.Get("event_loop", "completion_promise").Pos)
	if set.File != pos.File && promise != grammar.File.Field("event_loop").Field("completion_promise").Default {
		cure = "it is the promise because of " + set.String() + "; " + cure
	}
	l.report(Error, pos.inTree(), "owner", "no hat publishes %s, so no run could complete; %s", promise, cure)
}

// checkMentions looks for gates and expressions that wait on a topic in vain.
func (l *loader) checkMentions() {
	published := l.w.published()
	for _, topic := range l.mentioned {
		known := slices.ContainsFunc(published, func(p string) bool { return Match(p, topic.Text) || Match(topic.Text, p) })
		if !known && !strings.HasPrefix(topic.Text, humanTopics) {
			l.warnf(topic, "unknown-topic", "no hat publishes %q; %s", topic.Text, phrase.Hint(topic.Text, published))
		}
	}
}
