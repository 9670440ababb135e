package eventloop

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/hats"
)

// A Fingerprint is the part of a loop's state that routing depends on, for a
// search that must know a state when it meets it again. It leaves out payloads,
// notes, time, cost, iterations, failed tries and the counts towards a stall.
type Fingerprint struct {
	// Control says which hats work and wait in each scope, and which of the
	// required events have been seen.
	Control string
	// Hats lists those hats, and Within the ones whose items are open.
	Hats, Within []string
	Counters     []Counter
}

// A Counter is a number that routing depends on. For a Hat with a budget, N is
// its activations less its grants. For a Topic, N is how often it was published.
type Counter struct {
	// Scope numbers the open scopes, from 0 at the top.
	Scope      int
	Hat, Topic string
	N          int
}

// Fingerprint describes a loop that has started. It counts the given topics only.
func (l *Loop) Fingerprint(topics []string) Fingerprint {
	var f Fingerprint
	var control strings.Builder
	for _, topic := range l.workflow.Loop.RequiredEvents {
		fmt.Fprint(&control, l.seen[topic])
	}
	number := 0
	for s := range l.top.live {
		queued, held := waitingHats(s.queue), waitingHats(s.held)
		slices.Sort(held)
		if a := s.active; a != nil {
			fmt.Fprintf(&control, "\n%s %d", a.hat, a.phase)
			f.Hats = append(f.Hats, a.hat)
			if a.phase == fanned {
				f.Within = append(f.Within, a.hat)
			}
		}
		control.WriteString(";" + strings.Join(queued, " ") + ";" + strings.Join(held, " "))
		f.Hats = append(append(f.Hats, queued...), held...)
		f.Counters = append(f.Counters, s.counters(number, topics)...)
		number++
	}
	f.Control = control.String()
	return f
}

func waitingHats(deliveries []delivery) (ids []string) {
	for _, d := range deliveries {
		if !slices.Contains(ids, d.hat) {
			ids = append(ids, d.hat)
		}
	}
	return ids
}

func (s *scope) counters(number int, topics []string) (all []Counter) {
	for hat, b := range s.budgets {
		if b.limit != unlimited && b.used != b.granted {
			all = append(all, Counter{Scope: number, Hat: hat, N: b.used - b.granted})
		}
	}
	slices.SortFunc(all, func(a, b Counter) int { return cmp.Compare(a.Hat, b.Hat) })
	for _, topic := range topics {
		if n := s.topics[topic].times; n > 0 {
			all = append(all, Counter{Scope: number, Topic: topic, N: n})
		}
	}
	return all
}

// Takers lists the hats that a topic is offered to, in order: those with a
// guard, then the one, if any, that takes whatever they pass up.
func Takers(w *hats.Workflow, topic string) (ids []string) {
	l := New(w)
	l.evaluate = func(guard *hats.Expr, _ *hats.Env) (any, error) {
		at := slices.IndexFunc(w.Hats, func(h *hats.Hat) bool { return h.When == guard })
		ids = append(ids, w.Hats[at].ID)
		return false, nil
	}
	if d := l.route(newScope(nil, Place{}), []Event{{Topic: topic}})[0]; d.hat != "" {
		ids = append(ids, d.hat)
	}
	return ids
}
