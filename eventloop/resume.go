package eventloop

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/text/phrase"
)

func (in Resumed) apply(l *Loop) error {
	w := cmp.Or(in.Workflow, l.workflow)
	if err := l.checkResume(w, in.Grants); err != nil {
		return err
	}
	old := l.workflow
	l.use(w)
	if o := in.Objective; o != nil {
		l.run.Prompt, l.run.PromptPath, l.run.SpecDir = o.Prompt, o.PromptPath, o.SpecDir
	}
	if in.Auto != nil {
		l.run.Auto = *in.Auto
	}
	l.session, l.ending, l.stop, l.paused, l.stepped = in.Session, nil, nil, nil, false
	l.renewPatience()
	l.forgive()
	if in.Reopen != "" {
		l.reopen(in.Reopen)
	}
	for _, s := range l.top.kept() {
		l.refresh(s, old, in.Reroute)
		for _, hat := range slices.Sorted(maps.Keys(in.Grants)) {
			s.grant(hat, in.Grants[hat])
		}
	}
	if l.top.ending != nil {
		l.reviveTop()
	}
	for _, q := range l.questions() {
		l.addEffect(Asked{q})
	}
	return nil
}

// checkResume refuses a workflow that has no place for the work in progress.
func (l *Loop) checkResume(w *hats.Workflow, grants map[string]int) error {
	var ids []string
	for _, h := range w.Hats {
		ids = append(ids, h.ID)
	}
	for _, hat := range slices.Sorted(maps.Keys(grants)) {
		if !slices.Contains(ids, hat) {
			return fmt.Errorf("cannot grant to %q, which is not a hat: %s", hat, phrase.Hint(hat, ids))
		}
	}
	for _, s := range l.top.kept() {
		for _, a := range []*activation{s.active, s.deferred} {
			if a != nil && (a.phase != ready || a.guidanceOnly || s.isWorker()) && !sameBody(l.workflow.Hat(a.hat), w.Hat(a.hat)) {
				return fmt.Errorf("hat %s is in the middle of its work, so the workflow must keep it, with the same kind of body", a.hat)
			}
		}
	}
	return nil
}

func sameBody(a, b *hats.Hat) bool {
	return a != nil && b != nil && (a.Agent == nil) == (b.Agent == nil) && (a.Run == nil) == (b.Run == nil) &&
		(a.Ask == nil) == (b.Ask == nil) && (a.ForEach == nil) == (b.ForEach == nil)
}

// kept lists the scope and every one within it that could still be worked in:
// those that are open, and the failed ones that a resume may reopen.
func (s *scope) kept() []*scope {
	all := []*scope{s}
	for _, a := range []*activation{s.active, s.last} {
		if a == nil || a.fan == nil {
			continue
		}
		for _, it := range a.fan.items {
			if it.scope != nil {
				all = append(all, it.scope.kept()...)
			}
		}
	}
	return all
}

// refresh adapts a scope to a resumed session, whose workflow may have changed.
func (l *Loop) refresh(s *scope, old *hats.Workflow, reroute bool) {
	if s.ending != nil && s.ending.Reason == Stalled {
		clear(s.idle)
		clear(s.unattended)
	}
	if s.last != nil && !sameBody(old.Hat(s.last.hat), l.workflow.Hat(s.last.hat)) {
		s.last = &activation{hat: s.last.hat, events: s.last.events}
	}
	if s.deferred != nil {
		s.deferred.deliveries = nil
	}
	if a := s.active; a != nil {
		a.stepping, a.deliveries = false, nil
		a.forgetVerdicts()
		if a.phase == ready && !a.guidanceOnly {
			a.brief = nil
			l.reconsider(s, old, reroute)
		}
	}
	s.queue, s.held = l.rerouted(s, s.queue, reroute), l.rerouted(s, s.held, false)
}

// reconsider takes back an activation that has not begun, if its events now
// belong to another hat.
func (l *Loop) reconsider(s *scope, old *hats.Workflow, reroute bool) {
	a := s.active
	moved := !sameBody(old.Hat(a.hat), l.workflow.Hat(a.hat))
	if reroute && !s.isWorker() {
		hat, _ := l.taker(s, a.events[0], nil)
		moved = moved || hat != a.hat
	}
	if moved {
		s.refund(a.hat)
		s.requeue(a)
		s.active, s.notes = nil, slices.Concat(a.notes, s.notes)
	}
}

// rerouted offers events to the hats again: all of them, or those whose hat is gone.
func (l *Loop) rerouted(s *scope, deliveries []delivery, all bool) (kept []delivery) {
	for _, d := range deliveries {
		if all || l.workflow.Hat(d.hat) == nil {
			d.hat, d.fault = l.taker(s, d.Event, nil)
		}
		if d.hat == "" {
			s.notes = append(s.notes, d.Event)
		} else {
			kept = append(kept, d)
		}
	}
	return kept
}
