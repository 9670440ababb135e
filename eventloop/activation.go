package eventloop

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/hats"
)

// An activation is one hat working on the events that waited for it, through
// however many tries that takes.
type activation struct {
	hat    string
	events []Event
	notes  []Event
	phase  phase
	job    int
	// stepping is set once the activation has started work. Under --step it may
	// then finish, while no other may start.
	stepping bool

	turn
	question *Question
	fan      *fanout
	output
}

type phase int

const (
	ready   phase = iota // its body may start
	working              // its agent or command is running
	asking               // it waits for an answer
	fanned               // its items are being worked
	emitted              // its events wait to be judged
	gating               // the gates are running on them
)

// unattendedLimit bounds a cycle that has neither an agent nor a person in it.
const unattendedLimit = 100

// activateNext gives the oldest waiting event, and all that wait for the same
// hat, to that hat.
func (l *Loop) activateNext(s *scope) {
	if len(s.queue) == 0 {
		l.idle(s)
		return
	}
	h := l.workflow.Hat(s.queue[0].hat)
	if s.unattended[h.ID]++; s.unattended[h.ID] > max(unattendedLimit, s.budgets[h.ID].limit+1) {
		s.ending = &Ending{Reason: Stalled, Hat: h.ID, Detail: fmt.Sprintf(
			"%s was triggered %d times with no agent or person acting in between", h.ID, s.unattended[h.ID]-1)}
		return
	}
	taken := s.take(h)
	a := &activation{hat: h.ID}
	ev := l.evaluation(s, nil)
	for _, d := range taken {
		a.events, ev.err = append(a.events, d.Event), cmp.Or(ev.err, d.fault)
	}
	ev.events = a.events
	futile := l.sentBack(s, h, a.events)
	if futile != "" && l.endWork(s, a, taken, futile) {
		return
	}
	if limit := value(ev, h.MaxActivations, unlimited); ev.err == nil && !s.spend(h.ID, limit) {
		l.exhausted(s, h.ID, taken)
	} else {
		l.activate(s, a, ev)
	}
	if futile != "" {
		// The activation waits for a resume, and for a grant only if it needs one.
		s.ending = cmp.Or(s.ending, &Ending{Reason: Stalled, Hat: h.ID})
		s.ending.Detail = strings.TrimSpace(futile + "\n" + s.ending.Detail)
	}
}

func (l *Loop) activate(s *scope, a *activation, ev *evaluation) {
	h := l.workflow.Hat(a.hat)
	s.active = a
	if text := value(ev, h.Announce, ""); text != "" {
		l.addEffect(Announced{Hat: h.ID, Place: s.Place, Text: text})
	}
	l.faulted(s, ev)
}

// take removes a hat's events from the queue. Events of a wave and other events
// are never taken together.
func (s *scope) take(h *hats.Hat) (taken []delivery) {
	wave := isWave(h, s.queue[0].Event)
	s.queue = slices.DeleteFunc(s.queue, func(d delivery) bool {
		mine := d.hat == h.ID && isWave(h, d.Event) == wave
		if mine {
			taken = append(taken, d)
		}
		return mine
	})
	return taken
}

// idle deals with a scope that has nothing to do.
func (l *Loop) idle(s *scope) {
	if coordinator := l.workflow.Coordinator; coordinator != nil && s == l.top {
		s.active = &activation{hat: coordinator.ID, events: s.notes}
		s.notes = nil
		if len(s.active.events) == 0 {
			s.active.events = []Event{{Topic: topicResume}}
		}
		return
	}
	s.ending = &Ending{Reason: DeadEnd, Detail: "nothing is left to do"}
	if len(s.notes) > 0 {
		note := s.notes[len(s.notes)-1]
		s.ending.Detail += ": no hat takes " + note.Topic
		if text := note.Payload.Summary(); text != "" && !strings.HasPrefix(text, "{") {
			s.ending.Detail += "\n" + text
		}
	}
	if s.last != nil {
		s.ending.Hat = s.last.hat
	}
	if len(s.held) > 0 {
		*s.ending = s.outOfBudget(s.held[len(s.held)-1].hat)
	} else if s.last != nil && s.last.fan != nil {
		s.last.fan.blame(s.ending)
	}
}

// launch starts the body of the active hat.
func (l *Loop) launch(s *scope) bool {
	switch h := l.workflow.Hat(s.active.hat); {
	case isWave(h, s.active.events[0]) && !s.isWorker() && !s.active.guidanceOnly:
		l.startWave(s, h)
	case h.Agent != nil:
		return l.startTurn(s, h)
	case h.Run != nil:
		return l.startCommand(s, h)
	case h.Ask != nil:
		l.startAsk(s, h)
	case h.ForEach != nil:
		l.startForEach(s, h)
	default:
		l.republish(s, h.Publish)
	}
	return true
}

func (l *Loop) republish(s *scope, p *hats.Publish) {
	a := s.active
	e := Event{Topic: p.Topic, Payload: a.events[len(a.events)-1].Payload}
	ev := l.evaluation(s, a.events)
	if p.Payload != nil {
		e.Payload = PayloadOf(value[any](ev, p.Payload, nil))
	}
	if !l.faulted(s, ev) {
		a.emit(e)
	}
}

// jobEnded takes the result of the active hat's turn, command or gates.
func (l *Loop) jobEnded(s *scope, f Finished) {
	a := s.active
	a.job = 0
	if f.Changed {
		for around := range s.outward {
			clear(around.idle)
		}
	}
	if a.phase == gating {
		l.gatesEnded(s, f)
		return
	}
	l.openTasks, a.phase = f.OpenTasks, ready
	if h := l.workflow.Hat(a.hat); h.Agent != nil {
		l.turnEnded(s, h, f)
	} else if !f.Interrupted {
		l.commandEnded(s, h.Run, f)
	}
}

// resetUnattended records that an agent or a person has acted in the scope.
func (s *scope) resetUnattended() {
	for around := range s.outward {
		clear(around.unattended)
	}
}

func (s *scope) deactivate() { s.last, s.active = s.active, nil }

// faulted fails the active hat if one of its expressions could not be evaluated.
func (l *Loop) faulted(s *scope, ev *evaluation) bool {
	if ev.err != nil {
		l.fail(s, ev.err.Error())
	}
	return ev.err != nil
}

// fail ends the activation, and publishes the hat's .failed topic.
func (l *Loop) fail(s *scope, why string) {
	l.giveUp(s, PayloadOf(why), Ending{Reason: Failed, Detail: s.active.hat + " failed: " + why})
}

func (l *Loop) giveUp(s *scope, payload Payload, otherwise Ending) {
	otherwise.Hat, otherwise.Detail = s.active.hat, strings.TrimSpace(otherwise.Detail)
	s.deactivate()
	l.raise(s, Event{Topic: otherwise.Hat + suffixFailed, Payload: payload}, otherwise)
}
