package eventloop

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ralph/ralph/hats"
)

// A delivery is an event and where it goes. One that goes nowhere is a note.
type delivery struct {
	Event
	hat string
	// closes is set when the event ends its item or cancels the run.
	closes bool
	// fault is the error of the hat's guard. It fails the hat, since a broken
	// guard must not be taken for a false one.
	fault error
}

func (d delivery) routed() bool { return d.hat != "" || d.closes }

// route decides where each event would go, and changes nothing.
func (l *Loop) route(s *scope, events []Event) []delivery {
	deliveries := make([]delivery, len(events))
	for i, e := range events {
		d := delivery{Event: e, closes: l.closes(s, e.Topic)}
		if !d.closes && !l.isPromise(e.Topic) {
			d.hat, d.fault = l.taker(s, e, events[:i+1])
		}
		deliveries[i] = d
	}
	return deliveries
}

func (l *Loop) isPromise(topic string) bool { return topic == l.workflow.Loop.CompletionPromise }

func (l *Loop) cancels(topic string) bool { return topic == l.workflow.Loop.CancellationPromise }

func (l *Loop) closes(s *scope, topic string) bool {
	if l.cancels(topic) || s.isWorker() {
		return true
	}
	if s.item == nil {
		return false
	}
	each := l.forEach(s.parent)
	return hats.MatchAny(each.OK, topic) || hats.MatchAny(each.Failed, topic) || hats.MatchAny(each.Abort, topic)
}

// taker returns the hat with the most specific trigger whose guard holds, the
// first in the file among equals. Guards see the pending events as published.
func (l *Loop) taker(s *scope, e Event, pending []Event) (hat string, fault error) {
	for rank := 0; rank <= catchAllRank(e.Topic); rank++ {
		for _, h := range l.listeners.at(rank, e.Topic) {
			if triggerRank(h, e.Topic) != rank {
				continue
			}
			ev := l.evaluation(s, []Event{e})
			ev.pending = pending
			if value(ev, h.When, true) || ev.err != nil {
				return h.ID, ev.err
			}
		}
	}
	return "", nil
}

// triggerRank ranks a hat's best trigger for a topic by its wildcards: 0 is
// exact. It is -1 when no trigger matches.
func triggerRank(h *hats.Hat, topic string) int {
	best := -1
	for _, pattern := range h.Triggers {
		if !hats.Match(pattern, topic) {
			continue
		}
		rank := strings.Count(pattern, "*")
		if pattern == "*" {
			rank = catchAllRank(topic)
		}
		if best < 0 || rank < best {
			best = rank
		}
	}
	return best
}

// catchAllRank ranks `*` below a pattern with a wildcard for every segment.
func catchAllRank(topic string) int { return strings.Count(topic, ".") + 2 }

// publish routes and delivers one event.
func (l *Loop) publish(s *scope, source string, e Event) {
	l.deliver(s, Published{Source: source}, l.route(s, []Event{e})[0])
}

// deliver accepts an event. The origin says where it came from.
func (l *Loop) deliver(s *scope, origin Published, d delivery) {
	if s.isWorker() {
		// A wave publishes its results together, in order, once all are in.
		s.closers = append(s.closers, d.Event)
		return
	}
	l.record(s, origin, d)
	switch {
	case l.cancels(d.Topic):
		s.ending = &Ending{Reason: Cancelled, Detail: "the run was cancelled by " + d.Topic, Hat: origin.Source}
		l.halt(*s.ending)
	case d.closes:
		s.closers = append(s.closers, d.Event)
	case d.hat != "":
		s.queue = append(s.queue, d)
	default:
		s.notes = append(s.notes, d.Event)
	}
}

func (l *Loop) record(s *scope, origin Published, d delivery) {
	l.seen[d.Topic] = true
	s.topics[d.Topic] = topicHistory{times: s.topics[d.Topic].times + 1, latest: d.Payload}
	origin.Event, origin.Place, origin.Triggered = d.Event, s.Place, d.hat
	l.addEffect(origin)
}

// raise publishes one of the engine's own topics. If nothing takes it, the
// scope ends as given.
func (l *Loop) raise(s *scope, e Event, otherwise Ending) {
	d := l.route(s, []Event{e})[0]
	if d.routed() && !s.isWorker() {
		l.deliver(s, Published{}, d)
		return
	}
	l.record(s, Published{}, d)
	s.ending = &otherwise
}

func (in Injected) apply(l *Loop) error {
	if l.isPromise(in.Topic) {
		return fmt.Errorf("%s must come from a hat, so that it is checked", in.Topic)
	}
	if in.Topic == "" || in.Topic == TopicGuidance {
		return errors.New("an injected event needs a topic, and guidance is an input of its own")
	}
	if err := l.checkPayload(in.Event); err != nil {
		return err
	}
	l.publish(l.top, "", in.Event)
	return nil
}

func (l *Loop) checkPayload(e Event) error {
	schema := l.workflow.Topics[e.Topic].Schema
	if schema == nil {
		return nil
	}
	raw, _ := e.Payload.MarshalJSON()
	if err := schema.Validate(raw); err != nil {
		return fmt.Errorf("the payload of %s breaks its schema: %w", e.Topic, err)
	}
	return nil
}
