package eventloop

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/hats"
)

// An output is what a try produced, on its way to being accepted or refused.
type output struct {
	events    []Event
	byDefault bool
	// idle marks an agent's turn that changed nothing.
	idle bool
	gist string
	// deliveries is set once the events are routed.
	deliveries []delivery
	// passed is set once the gates have passed.
	passed       bool
	confirmation confirmation
}

func (a *activation) emit(events ...Event) { a.phase, a.output = emitted, output{events: events} }

// conclude judges what the active hat produced. Every kind of hat ends here.
func (l *Loop) conclude(s *scope) bool {
	a := s.active
	if a.deliveries == nil {
		if l.askForAgent(s) {
			return true
		}
		a.deliveries = l.route(s, a.output.events)
	}
	completing := s == l.top && l.completes(a.deliveries)
	if why := l.objection(s, completing); why != "" {
		a.sentUnrouted = a.sentUnrouted || len(a.deliveries) > 0 && !completing && !slices.ContainsFunc(a.deliveries, delivery.routed)
		l.refuse(s, why, false)
		return true
	}
	if completing && l.deferForGuidance(s) {
		return true
	}
	if gates := l.gatesFor(a.output.events, completing); len(gates) > 0 && !a.passed {
		if l.stop != nil && l.stop.Now {
			return false
		}
		l.addEffect(RunGates{Job: l.begin(s, gating), Gates: gates})
		return true
	}
	if completing && !l.confirmed(a) {
		return false
	}
	l.accept(s, completing)
	return true
}

// completes reports whether the events hold the promise, with no routed event after it.
func (l *Loop) completes(deliveries []delivery) bool {
	for _, d := range slices.Backward(deliveries) {
		if l.isPromise(d.Topic) {
			return !l.workflow.Loop.Persistent && !slices.ContainsFunc(deliveries, func(d delivery) bool { return d.closes })
		}
		if d.routed() {
			return false
		}
	}
	return false
}

// objection returns why the active hat's events cannot stand, or "".
func (l *Loop) objection(s *scope, completing bool) string {
	a := s.active
	for _, e := range a.output.events {
		if err := l.checkPayload(e); err != nil {
			return err.Error()
		}
	}
	if completing {
		return l.outstanding(topicsOf(a.output.events))
	}
	if a.brief != nil && !a.guidanceOnly {
		return l.nothingToRoute(s, l.workflow.Hat(a.hat))
	}
	return ""
}

func (l *Loop) outstanding(alongside []string) string {
	missing := slices.DeleteFunc(slices.Clone(l.workflow.Loop.RequiredEvents), func(topic string) bool {
		return l.seen[topic] || slices.Contains(alongside, topic)
	})
	switch {
	case len(missing) > 0:
		return "completion is refused: required_events has not seen " + strings.Join(missing, ", ")
	case len(l.openTasks) > 0:
		return "completion is refused while these tasks are open: " + strings.Join(l.openTasks, "; ")
	}
	return ""
}

// nothingToRoute returns why an agent's turn leaves its scope with nothing to do
// next, or "" if the scope can go on.
func (l *Loop) nothingToRoute(s *scope, h *hats.Hat) string {
	a, topics := s.active, l.permit(s, h).Topics
	silent := len(a.deliveries) == 0
	switch {
	case slices.ContainsFunc(a.deliveries, func(d delivery) bool { return d.routed() || l.isPromise(d.Topic) }):
		return ""
	case silent && l.isPromise(h.Agent.DefaultPublishes):
		return fmt.Sprintf("%s emitted nothing, and silence never completes a run; emit one of: %s", h.ID, strings.Join(topics, ", "))
	case l.workflow.Coordinator != nil && s == l.top:
		return ""
	case len(s.queue) > 0 && (!silent || len(topics) == 0):
		return ""
	case silent:
		return fmt.Sprintf("%s emitted nothing; emit one of: %s", h.ID, strings.Join(topics, ", "))
	}
	return fmt.Sprintf("no hat takes %s, so nothing is left to route", strings.Join(topicsOf(a.output.events), " or "))
}

func (l *Loop) gatesFor(events []Event, completing bool) (gates []hats.Gate) {
	for _, gate := range l.workflow.Backpressure.Gates {
		if slices.ContainsFunc(events, func(e Event) bool {
			return hats.MatchAny(gate.On, e.Topic) && (completing || !l.isPromise(e.Topic))
		}) {
			gates = append(gates, gate)
		}
	}
	return gates
}

func (l *Loop) gatesEnded(s *scope, f Finished) {
	a := s.active
	a.phase, a.passed = emitted, !f.Interrupted && f.Failure == ""
	switch {
	case f.Interrupted || a.passed:
	case a.brief != nil:
		l.refuseCode(s, f)
	default:
		s.noteVerdict(f)
		l.refuse(s, f.Failure, false)
	}
}

func (l *Loop) accept(s *scope, completing bool) {
	a := s.active
	if a.idle {
		s.idle[a.hat]++
	}
	s.noteWords(a)
	s.deactivate()
	voided := false
	for _, d := range a.deliveries {
		if s == l.top && l.isPromise(d.Topic) && !completing {
			voided = true
			continue
		}
		l.deliver(s, Published{Source: a.hat, Default: a.byDefault}, d)
	}
	if completing {
		s.ending = l.completion(a)
	} else if voided && !s.over() {
		l.continuePastPromise(a.hat)
	}
}

// completion returns the ending of a completed run. If a `publish` hat made the
// promise, its payload is the workflow's closing message.
func (l *Loop) completion(a *activation) *Ending {
	ending := &Ending{Reason: Completed, Hat: a.hat, Detail: a.hat + " published " + l.workflow.Loop.CompletionPromise}
	if p := l.workflow.Hat(a.hat).Publish; p != nil && p.Payload != nil {
		ending.Detail = strings.TrimSpace(ending.Detail + "\n" + a.output.events[0].Payload.Summary())
	}
	for _, d := range l.top.queue {
		ending.Detail += fmt.Sprintf("\n%s was still waiting for %s", d.Topic, d.hat)
	}
	return ending
}

// continuePastPromise keeps the run going after a promise that does not end it.
func (l *Loop) continuePastPromise(hat string) {
	why := "more work was sent after it"
	if l.workflow.Loop.Persistent {
		why = "the run is persistent"
	}
	l.addEffect(Announced{Hat: hat, Text: l.workflow.Loop.CompletionPromise + " is set aside, since " + why})
	if len(l.top.queue) == 0 && l.workflow.Coordinator == nil {
		l.publish(l.top, "", l.startingEvent())
	}
}
