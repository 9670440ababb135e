package eventloop

import (
	"slices"

	"github.com/ralph/ralph/hats"
)

// An Evaluator computes an expression, as [hats.Expr.Eval] does.
type Evaluator func(*hats.Expr, *hats.Env) (any, error)

// SetEvaluator replaces evaluation, so that a checker can try each way that a
// guard may go without knowing any payload.
func (l *Loop) SetEvaluator(e Evaluator) { l.evaluate = e }

// An evaluation computes several expressions in one setting, and keeps the
// first error, so that the caller checks once.
type evaluation struct {
	loop   *Loop
	scope  *scope
	events []Event
	// pending are events about to be published, which expressions see as published already.
	pending []Event
	// item is set when evaluating for an item whose own scope is not open yet.
	item *item

	env *hats.Env
	err error
}

func (l *Loop) evaluation(s *scope, events []Event) *evaluation {
	return &evaluation{loop: l, scope: s, events: events}
}

// forItem returns the evaluation for one item. It reuses the decoded events,
// since their payloads may hold the whole list.
func (ev *evaluation) forItem(it *item) *evaluation {
	env := *ev.environment()
	if ev.item == nil {
		env.Parent = env.Item
	}
	env.Item, env.Key, env.Index = it.value.Value(), it.key, it.index
	inner := *ev
	inner.item, inner.env = it, &env
	return &inner
}

// value returns the fallback for an expression that is absent or fails.
func value[T any](ev *evaluation, e *hats.Expr, fallback T) T {
	if e == nil || ev.err != nil {
		return fallback
	}
	env := ev.env
	if env == nil && e.Static {
		env = ev.loop.static
	} else if env == nil {
		env = ev.environment()
	}
	v, err := ev.loop.evaluate(e, env)
	if typed, ok := v.(T); ok && err == nil {
		return typed
	}
	ev.err = err
	return fallback
}

func (ev *evaluation) environment() *hats.Env {
	if ev.env != nil {
		return ev.env
	}
	l, s := ev.loop, ev.scope
	env := &hats.Env{Params: l.static.Params, Run: l.run, Installed: l.session.Installed, Latest: ev.latest, Times: ev.times}
	for _, e := range ev.events {
		env.Event = hats.Message{Topic: e.Topic, Payload: e.Payload.Value()}
		env.Events = append(env.Events, env.Event)
	}
	if s.item != nil {
		env.Item, env.Key, env.Index = s.item.value.Value(), s.item.key, s.item.index
		if outer := s.parent.item; outer != nil {
			env.Parent = outer.value.Value()
		}
	}
	ev.env = env
	return env
}

func (ev *evaluation) latest(topic string) any {
	for _, e := range slices.Backward(ev.pending) {
		if e.Topic == topic {
			return e.Payload.Value()
		}
	}
	for s := range ev.scope.outward {
		if h, seen := s.topics[topic]; seen {
			return h.latest.Value()
		}
	}
	return nil
}

func (ev *evaluation) times(topic string) int {
	n := ev.scope.topics[topic].times
	for _, e := range ev.pending {
		if e.Topic == topic {
			n++
		}
	}
	return n
}
