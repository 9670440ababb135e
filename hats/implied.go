package hats

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
)

// humanTopics starts the topics that have rules of their own.
const humanTopics = "human."

const topicWord = `[\pL\pN_]+(?:[.:/-][\pL\pN_]+)*`

var (
	// A word keeps its dots and dashes, so that a topic is never found inside a longer one.
	words = lazy.Compile(topicWord)
	// These find a topic that only the text knows: in a command or an event
	// tag, or dotted and after a verb.
	emitted   = lazy.Compile(`(?:(?:ralph|RALPH_BIN\}?"?) +(?:wave +)?emit +|<event +topic=)\\?["']?(` + topicWord + `)`)
	announced = lazy.Compile("(?i)\\b(?:emit|publish)(?:e?s)?(?: +(?:an?|the|event|topic))*[ :*`\"']+(\\w[\\w-]*(?:\\.[\\w-]+)+)")
)

// imply works out what each agent may publish beyond its list.
func (w *Workflow) imply() {
	// A promise is open to every agent if no hat lists it, else to no other.
	var open, reserved []string
	for _, promise := range unique([]string{w.Loop.CompletionPromise, w.Loop.CancellationPromise}) {
		if len(w.listing(promise)) > 0 {
			reserved = append(reserved, promise)
		} else {
			open = append(open, promise)
		}
	}
	known := w.vocabulary()
	for _, h := range append(slices.Clone(w.Hats), w.Coordinator) {
		if h == nil || h.Agent == nil {
			continue
		}
		a := h.Agent
		grantable := func(topics ...string) []string {
			return slices.DeleteFunc(unique(topics), func(topic string) bool {
				return slices.Contains(reserved, topic) || slices.Contains(a.Implied, topic) ||
					MatchAny(a.Publishes, topic) || strings.HasPrefix(topic, humanTopics)
			})
		}
		a.Implied = slices.Clone(open)
		a.Implied = append(a.Implied, grantable(a.DefaultPublishes)...)
		if w.Version == 0 {
			text := strings.Join(append([]string{a.Instructions.Source}, w.Core.Guardrails...), "\n")
			w.grant(h, grantable(namedTopics(text, known)...))
		}
	}
}

func (w *Workflow) grant(h *Hat, named []string) {
	h.Agent.Implied = append(h.Agent.Implied, named...)
	if len(named) > 0 && h != w.Coordinator {
		w.Notes = append(w.Notes, w.Diagnose(Note, "implied-topic", h.Pos, fmt.Sprintf(
			"hat %s may also publish %s, named in its instructions or the guardrails", h.ID, strings.Join(named, ", "))))
	}
}

// vocabulary lists the topics that the workflow's keys name, and the patterns
// of its triggers.
func (w *Workflow) vocabulary() []string {
	topics := slices.Concat(w.Loop.RequiredEvents, slices.Sorted(maps.Keys(w.Topics)))
	for _, h := range w.Hats {
		topics = append(topics, h.Triggers...)
		topics = append(topics, slices.DeleteFunc(h.listed(), func(topic string) bool { return strings.Contains(topic, "*") })...)
		if h.Agent != nil {
			topics = append(topics, h.Agent.DefaultPublishes)
		}
	}
	// A pattern that starts with * would make a topic of any word.
	return slices.DeleteFunc(unique(topics), func(topic string) bool { return strings.HasPrefix(topic, "*") })
}

// namedTopics finds the topics in prose.
func namedTopics(text string, known []string) []string {
	named := slices.DeleteFunc(unique(words().FindAllString(text, -1)), func(word string) bool { return !MatchAny(known, word) })
	for _, pattern := range []func() *regexp.Regexp{emitted, announced} {
		for _, match := range pattern().FindAllStringSubmatch(text, -1) {
			named = append(named, match[1])
		}
	}
	return named
}
