package eventloop

import (
	"fmt"

	"github.com/ralph/ralph/hats"
)

func isWave(h *hats.Hat, e Event) bool {
	return e.WaveID != "" && h.Agent != nil && h.Agent.Concurrency > 1
}

// startWave gives each event a scope in which the hat takes one turn.
func (l *Loop) startWave(s *scope, h *hats.Hat) {
	fan := newFanout(h.Agent.Concurrency)
	for i, e := range s.active.events {
		fan.add(&item{key: fmt.Sprint(i + 1), index: i, value: e.Payload, parallel: true, work: &e})
	}
	l.fanOut(s, fan)
}

// gatherWave publishes the workers' events in order, so that the next hat
// takes them in one activation.
func (l *Loop) gatherWave(s *scope) {
	var results []Event
	for _, it := range s.active.fan.items {
		for _, e := range it.scope.closers {
			results = append(results, Event{Topic: e.Topic, Payload: e.Payload})
		}
		if !it.result.OK {
			why := fmt.Sprintf("worker %d of %d (%s): %s", it.work.WaveIndex+1, it.work.WaveTotal, it.value.Text(), it.result.Reason)
			results = append(results, Event{Topic: topicWorkerFailed, Payload: PayloadOf(why)})
		}
	}
	s.active.emit(results...)
	// Each worker's events have been through the gates already.
	s.active.passed = true
}
