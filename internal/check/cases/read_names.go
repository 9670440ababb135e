package cases

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/text/phrase"
)

func parseActor(text string) actor {
	name, item, _ := strings.Cut(text, "@")
	return actor{name, item}
}

// topicsOf lists the topics and patterns that a run of the workflow can publish.
func topicsOf(w *hats.Workflow) []string {
	topics := []string{
		w.Loop.StartingEvent, w.Loop.ResumeEvent, w.Loop.CompletionPromise, w.Loop.CancellationPromise,
		eventloop.TopicGuidance, eventloop.TopicQuestion, eventloop.TopicResponse, "wave.worker.failed",
	}
	for _, h := range everyHat(w) {
		topics = slices.Concat(topics, h.Topics(), h.Triggers, []string{h.ResumeEvent, h.ID + ".failed", h.ID + ".exhausted"})
	}
	slices.Sort(topics)
	return slices.DeleteFunc(slices.Compact(topics), func(topic string) bool { return topic == "" })
}

func everyHat(w *hats.Workflow) []*hats.Hat {
	if w.Coordinator == nil {
		return w.Hats
	}
	return append(slices.Clip(w.Hats), w.Coordinator)
}

func (r *reader) checkTopic(at *node, topic string) {
	covers := func(known string) bool { return hats.Match(known, topic) || hats.Match(topic, known) }
	if r.w.Loop.EnforceHatScope && !slices.ContainsFunc(r.topics, covers) {
		r.errorf(at, "unknown-topic", "the workflow has no topic %q; %s", topic, phrase.Hint(topic, r.topics))
	}
}

// checkHat returns the hat, or complains, offering the hats and the other names.
func (r *reader) checkHat(at *node, id string, others ...string) *hats.Hat {
	h := r.w.Hat(id)
	if h == nil {
		var ids []string
		for _, h := range everyHat(r.w) {
			ids = append(ids, h.ID)
		}
		r.errorf(at, "unknown-hat", "the workflow has no hat %q; %s", id, phrase.Hint(id, append(ids, others...)))
	}
	return h
}
