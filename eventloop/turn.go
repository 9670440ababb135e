package eventloop

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/text/phrase"
)

// A turn is the part of an activation that only an agent has.
type turn struct {
	brief     *brief
	iteration int
	backend   Backend
	// guidanceShown counts the pieces of guidance in the running turn's prompt.
	guidanceShown int
	// guidanceOnly marks an extra turn that reads new guidance, and need emit nothing.
	guidanceOnly bool

	// sentUnrouted is set once a try has emitted events that no hat takes. They may
	// have been a rejection, so default_publishes must not fire on a later try.
	sentUnrouted bool

	tries     int
	again     string
	leftovers string
	// repeats counts the instant failures in a row that gave the same message.
	repeats int
}

// A brief holds an agent hat's expressions, evaluated once for all its tries.
type brief struct {
	instructions string
	writes       []string
	backends     []Backend
}

// maxInstantFailures is how often an agent may fail at once, with the same
// message, before its remaining tries are skipped.
const maxInstantFailures = 3

func (l *Loop) startTurn(s *scope, h *hats.Hat) bool {
	a := s.active
	if limit := l.limitReached(); limit != nil {
		l.blocked = limit
		return false
	}
	s.ending = l.stalled(s)
	if s.ending != nil || !l.mayStart(a) {
		return false
	}
	if a.brief == nil && !l.prepare(s, h) {
		return true
	}
	if !l.chooseBackend(s, h) {
		return s.active == nil
	}
	a.iteration, a.guidanceShown = l.meter.takeIteration(), len(l.guidance)
	a.notes, s.notes = slices.Concat(a.notes, s.notes), nil
	l.addEffect(StartTurn{
		Job:          l.begin(s, working),
		Iteration:    a.iteration,
		Instructions: a.brief.instructions,
		Backend:      a.backend,
		Troubles:     l.outages[a.backend.key()].count,
		Writes:       a.brief.writes,
		Permit:       l.permit(s, h),
		Events:       a.events,
		Notes:        a.notes,
		Guidance:     slices.Clip(l.guidance),
		Answers:      l.answersBeside(a),
		Again:        strings.TrimSpace(a.again + "\n\n" + a.leftovers),
		Worker:       s.isWorker(),
	})
	return true
}

func (l *Loop) prepare(s *scope, h *hats.Hat) bool {
	ev := l.evaluation(s, s.active.events)
	b := &brief{instructions: value(ev, h.Agent.Instructions, ""), writes: writes(ev, h)}
	for _, backend := range h.Agent.Backends {
		if global := backend.Global; global != nil && value(ev, backend.Name, "") == value(ev, global.Name, "") {
			backend = *global
		}
		b.backends = append(b.backends, Backend{
			Name:   value(ev, backend.Name, ""),
			Model:  value(ev, backend.Model, ""),
			Args:   value[[]string](ev, backend.Args, nil),
			Launch: backend.Launch,
		})
	}
	if l.faulted(s, ev) {
		return false
	}
	s.active.brief = b
	return true
}

// writes keeps "anything" (nil) apart from "nothing" (empty).
func writes(ev *evaluation, h *hats.Hat) []string {
	if h.Writes == nil {
		return nil
	}
	return append([]string{}, value[[]string](ev, h.Writes, nil)...)
}

func (l *Loop) stalled(s *scope) *Ending {
	limit := l.workflow.Loop.StallLimit
	if limit <= 0 || l.workflow.Loop.Persistent {
		return nil
	}
	for _, hat := range slices.Sorted(maps.Keys(s.idle)) {
		if s.idle[hat] >= limit {
			return &Ending{Reason: Stalled, Hat: hat, Detail: fmt.Sprintf(
				"%s took %d turns while the tree, the scratchpad and the tasks stayed the same", hat, s.idle[hat])}
		}
	}
	return nil
}

func (l *Loop) turnEnded(s *scope, h *hats.Hat, f Finished) {
	a := s.active
	s.noteCode(f)
	if f.Interrupted || f.Trouble != nil {
		l.meter.returned = append(l.meter.returned, a.iteration)
		if f.Leftovers != "" {
			a.leftovers = f.Leftovers
		}
		if f.Trouble != nil {
			l.noteTrouble(a.backend, *f.Trouble)
		}
		return
	}
	l.spendTurn(s, f)
	if f.Failure != "" {
		a.output = output{events: f.Events}
		if f.Code == "" {
			l.refuse(s, f.Failure, f.Instant)
		} else {
			l.refuseCode(s, f)
		}
		return
	}
	a.output = l.outputOf(s, h, f)
	a.phase = emitted
	permit := l.permit(s, h)
	for _, e := range f.Events {
		if err := permit.Check(e.Topic); err != nil {
			l.refuse(s, err.Error(), false)
			return
		}
	}
}

func (l *Loop) spendTurn(s *scope, f Finished) {
	a := s.active
	l.meter.iterations++
	l.guidanceShown = max(l.guidanceShown, a.guidanceShown)
	l.lastAgent = &pastTurn{hat: a.hat, events: a.events, brief: a.brief, atTop: s == l.top && !a.guidanceOnly}
	l.notBefore = l.now.Add(l.workflow.Loop.Cooldown)
	delete(l.outages, a.backend.key())
	a.leftovers = f.Leftovers
	s.resetUnattended()
}

// outputOf returns an agent's events. It adds the promise if the final message
// ends with it, or default_publishes if the agent emitted nothing.
func (l *Loop) outputOf(s *scope, h *hats.Hat, f Finished) output {
	out := output{events: slices.Clip(f.Events), idle: !f.Changed, gist: f.Gist}
	promise, fallback := l.workflow.Loop.CompletionPromise, h.Agent.DefaultPublishes
	spoken := f.LastLine == promise && l.permit(s, h).Check(promise) == nil
	switch {
	case spoken && !slices.Contains(topicsOf(f.Events), promise):
		out.events = append(out.events, Event{Topic: promise})
	case len(f.Events) == 0 && fallback != "" && fallback != promise && !s.active.guidanceOnly && !s.active.sentUnrouted:
		out.events, out.byDefault = []Event{{Topic: fallback}}, true
	}
	return out
}

const failedTry = "Your last try failed, and its events were dropped: "

// refuse fails a try. An agent repeats its activation, told what went wrong,
// until its tries are gone. Every other kind of hat has one try.
func (l *Loop) refuse(s *scope, why string, instant bool) {
	a := s.active
	l.addEffect(Refused{Hat: a.hat, Place: s.Place, Reason: why, Dropped: a.output.events})
	if a.brief == nil {
		l.fail(s, why)
		return
	}
	again := failedTry + why
	if !instant || again != a.again {
		a.repeats = 0
	}
	if instant {
		a.repeats++
	}
	a.tries, a.again, a.phase, a.output = a.tries+1, again, ready, output{}
	if a.tries >= l.workflow.Loop.MaxConsecutiveFailures || s.isWorker() || a.repeats >= maxInstantFailures && !l.handlesFailure(s) {
		l.giveUp(s, PayloadOf(why), Ending{Reason: OutOfTries, Detail: fmt.Sprintf(
			"%s failed %s; the last: %s", a.hat, phrase.Irregular(a.tries, "try", "tries"), why)})
	}
}

func (l *Loop) handlesFailure(s *scope) bool {
	topic := s.active.hat + suffixFailed
	return l.closes(s, topic) || slices.ContainsFunc(l.workflow.Hats, func(h *hats.Hat) bool {
		return hats.MatchAny(h.Triggers, topic)
	})
}
