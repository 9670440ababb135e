package eventloop

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/hats"
)

// A Permit says what an agent may publish in one turn.
type Permit struct {
	Hat string `json:"hat"`
	// Topics lists patterns. [TopicQuestion] is always allowed.
	Topics []string `json:"topics"`
	// Any lifts that list.
	Any bool `json:"any,omitempty"`
	// Barred lists topics that neither a wildcard nor Any allows.
	Barred []string `json:"barred,omitempty"`
}

// Check returns an error that names what is allowed, if the topic is not.
func (p Permit) Check(topic string) error {
	if topic == TopicQuestion || !slices.Contains(p.Barred, topic) && (p.Any || hats.MatchAny(p.Topics, topic)) {
		return nil
	}
	allowed := append(slices.Clip(p.Topics), TopicQuestion)
	return fmt.Errorf("%s may not publish %q; it may publish: %s", p.Hat, topic, strings.Join(allowed, ", "))
}

func (l *Loop) permit(s *scope, h *hats.Hat) Permit {
	p := Permit{Hat: h.ID, Barred: []string{TopicGuidance}}
	if s.active.guidanceOnly {
		return p
	}
	promise, body := l.workflow.Loop.CompletionPromise, h.Agent
	topics := slices.Concat(body.Publishes, body.Implied)
	if body.DefaultPublishes != "" && body.DefaultPublishes != promise {
		topics = append(topics, body.DefaultPublishes)
	}
	heeded := s == l.top || !s.isWorker() && l.closes(s, promise)
	if !heeded || !slices.Contains(topics, promise) {
		p.Barred = append(p.Barred, promise)
	}
	for _, topic := range topics {
		if topic != TopicQuestion && !slices.Contains(p.Barred, topic) && !slices.Contains(p.Topics, topic) {
			p.Topics = append(p.Topics, topic)
		}
	}
	p.Any = !l.workflow.Loop.EnforceHatScope
	return p
}
