package eventloop

import (
	"flag"
	"os"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// TestMain fixes the seed. -rapid.seed and -rapid.checks still choose others.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "300", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func TestEveryRunEndsWithNoJobRunning(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		if w := playRandomly(t, 3, func(*world) {}); len(w.work) > 0 {
			t.Fatalf("the run ended with %d jobs running", len(w.work))
		}
	})
}

func TestBudgetsAreNeverExceeded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := playRandomly(t, 3, func(w *world) {
			for _, b := range w.loop.Budgets() {
				if b.Limit != unlimited && b.Used > b.Limit {
					t.Fatalf("over budget: %+v", b)
				}
			}
		})
		started, spent := map[int]StartTurn{}, map[int]bool{}
		for _, m := range w.history {
			if f, ok := m.input.(Finished); ok && started[f.Job].ID != 0 && !f.Interrupted && f.Trouble == nil {
				if n := started[f.Job].Iteration; spent[n] || n > w.loop.workflow.Loop.MaxIterations {
					t.Fatalf("iteration %d is spent twice, or is past the limit", n)
				}
				spent[started[f.Job].Iteration] = true
			}
			for _, turn := range effectsOf[StartTurn](m) {
				started[turn.ID] = turn
			}
		}
		if got := w.loop.Status().Iterations; got != len(spent) {
			t.Fatalf("%d iterations are counted, and %d were taken", got, len(spent))
		}
	})
}

// TestEachEventIsDeliveredOnceOrAccountedFor follows the top scope's events to
// agents. A hat may see one again only when it is told why, or has asked.
func TestEachEventIsDeliveredOnceOrAccountedFor(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := playRandomly(t, 0, func(*world) {})
		owed := map[string][]Event{}
		var last []Event
		for _, m := range w.history {
			for _, effect := range m.effects {
				last = settle(w, owed, last, effect)
			}
		}
		top := w.loop.top
		for hat, events := range owed {
			for _, e := range events {
				waits := slices.ContainsFunc(slices.Concat(top.queue, top.held), func(d delivery) bool { return d.Event == e && d.hat == hat })
				if !waits && (top.active == nil || !slices.Contains(top.active.events, e)) {
					t.Fatalf("%+v never reached %s, and is nowhere", e, hat)
				}
			}
		}
	})
}

// settle keeps the account of what agents are owed, and returns the events of the last turn.
func settle(w *world, owed map[string][]Event, last []Event, effect Effect) []Event {
	switch e := effect.(type) {
	case Published:
		if h := w.loop.workflow.Hat(e.Triggered); e.Scope == "" && h != nil && h.Agent != nil && !isWave(h, e.Event) && e.Topic != TopicResponse {
			owed[h.ID] = append(owed[h.ID], e.Event)
		}
	case StartTurn:
		if e.Scope != "" || w.loop.workflow.Hat(e.Hat) == w.loop.workflow.Coordinator {
			return last
		}
		for _, event := range e.Events {
			if at := slices.Index(owed[e.Hat], event); at >= 0 {
				owed[e.Hat] = slices.Delete(owed[e.Hat], at, at+1)
			} else if e.Again == "" && !slices.Contains(last, event) && event.Topic != TopicQuestion && event.Topic != TopicResponse {
				w.Fatalf("%s is given %+v, which it was not owed", e.Hat, event)
			}
		}
		return e.Events
	}
	return last
}

func effectsOf[T Effect](m moment) (found []T) {
	for _, effect := range m.effects {
		if e, ok := effect.(T); ok {
			found = append(found, e)
		}
	}
	return found
}

// TestReplayIsDeterministic also steps a clone at each point, which must give
// the same effects and leave the original as it was.
func TestReplayIsDeterministic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := playRandomly(t, 3, func(*world) {})
		replay := New(w.loop.workflow)
		for i, m := range w.history[:min(len(w.history), 200)] {
			for _, loop := range []*Loop{replay.Clone(), replay} {
				if effects, err := loop.Step(m.at, m.input); err != nil || !reflect.DeepEqual(effects, m.effects) {
					t.Fatalf("step %d gave %+v and %v, not %+v", i, effects, err, m.effects)
				}
			}
		}
	})
}
