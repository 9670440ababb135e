package eventloop

import (
	"maps"
	"slices"
)

// Clone returns a loop in the same state that shares nothing that a step changes.
func (l *Loop) Clone() *Loop {
	c := *l
	c.seen, c.outages = maps.Clone(l.seen), maps.Clone(l.outages)
	c.guidance, c.running = slices.Clip(l.guidance), slices.Clone(l.running)
	c.answers = slices.Clip(l.answers)
	c.meter.returned, c.effects = slices.Clone(l.meter.returned), nil
	c.top = l.top.clone(nil, nil)
	return &c
}

func (s *scope) clone(parent *scope, it *item) *scope {
	if s == nil {
		return nil
	}
	c := *s
	c.parent, c.item = parent, it
	c.queue, c.held = slices.Clone(s.queue), slices.Clone(s.held)
	c.notes, c.closers = slices.Clip(s.notes), slices.Clip(s.closers)
	c.budgets, c.topics = maps.Clone(s.budgets), maps.Clone(s.topics)
	c.idle, c.unattended = maps.Clone(s.idle), maps.Clone(s.unattended)
	c.attempts = s.attempts.clone()
	c.active, c.last, c.deferred = s.active.clone(&c), s.last.clone(&c), s.deferred.clone(&c)
	return &c
}

func (a *activation) clone(in *scope) *activation {
	if a == nil {
		return nil
	}
	c := *a
	c.fan = a.fan.clone(in)
	return &c
}

func (f *fanout) clone(in *scope) *fanout {
	if f == nil {
		return nil
	}
	c := *f
	c.items, c.open = make([]*item, len(f.items)), make([]*item, len(f.open))
	for i, it := range f.items {
		copied := *it
		copied.scope = it.scope.clone(in, &copied)
		c.items[i] = &copied
	}
	for i, it := range f.open {
		c.open[i] = c.items[it.index]
	}
	return &c
}
