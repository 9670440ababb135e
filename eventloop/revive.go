package eventloop

func (l *Loop) reviveTop() {
	s, topic := l.top, l.workflow.Loop.ResumeEvent
	if h := l.workflow.Hat(s.ending.Hat); h != nil && h.ResumeEvent != "" {
		topic = h.ResumeEvent
	}
	if topic == "" || s.ending.Spent != "" || s.active != nil {
		l.revive(s)
		return
	}
	s.ending = nil
	l.publish(s, "", Event{Topic: topic, Payload: PayloadOf(l.run.Prompt)})
}

// revive gives a scope that ended badly another try at what failed. No budget
// is refilled, so a scope that lacks one ends the same way again.
func (l *Loop) revive(s *scope) {
	ending, last := s.ending, s.last
	s.ending = nil
	switch {
	case ending == nil:
		l.reviveClosed(s)
	case s.active != nil:
	case ending.Reason == MaxActivations:
		s.release(ending.Hat)
	case ending.Reason == Stalled:
	case last == nil:
		notes := l.route(s, s.notes)
		s.notes = nil
		s.queue = append(l.rerouted(s, notes, false), s.queue...)
	case last.fan != nil:
		s.active, s.last = last, nil
		last.phase, last.output = fanned, output{}
		last.fan.reopen()
	case s.isWorker() || ending.Reason == OutOfTries && l.workflow.Hat(last.hat) != nil && l.workflow.Hat(last.hat).Agent != nil:
		s.active = &activation{hat: last.hat, events: last.events, notes: last.notes}
		s.active.again, s.active.leftovers, s.active.sentUnrouted = last.again, last.leftovers, last.sentUnrouted
	default:
		l.retake(s, ending)
	}
}

// reviveClosed restarts a failed item from its first event. An item whose work was
// good, and whose merge alone failed, is left as it is.
func (l *Loop) reviveClosed(s *scope) {
	if len(s.closers) > 0 && !l.itemResult(s.parent, s.item).OK {
		s.parent.active.fan.abort = nil
		s.closers, s.queue, s.held = nil, nil, nil
		l.beginItem(s)
	}
}

// retake queues the last activation's events again. An activation that failed is
// refunded; one that led to a dead end is not.
func (l *Loop) retake(s *scope, ending *Ending) {
	if ending.Reason == Failed {
		s.refund(s.last.hat)
	}
	waiting := s.queue
	s.queue = nil
	s.requeue(s.last)
	s.queue = append(l.rerouted(s, s.queue, true), waiting...)
}

// reopen makes the failed items pending again. They keep their scopes.
func (f *fanout) reopen() {
	f.next, f.abort = 0, nil
	for _, it := range f.items {
		if !it.result.OK {
			it.state = itemPending
		}
	}
}
