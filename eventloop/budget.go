package eventloop

import (
	"fmt"
	"slices"
)

const unlimited = -1

// A budget is one hat's activations in one scope.
type budget struct {
	used    int
	limit   int
	granted int
}

// spend takes an activation from a hat's budget, if one is left.
func (s *scope) spend(hat string, limit int) bool {
	b := s.budgets[hat]
	b.limit = limit
	left := limit == unlimited || b.used < limit+b.granted
	if left {
		b.used++
	}
	s.budgets[hat] = b
	return left
}

// grant raises a hat's budget and gives it back the events that were held.
func (s *scope) grant(hat string, more int) {
	b := s.budgets[hat]
	b.granted += more
	s.budgets[hat] = b
	s.release(hat)
}

func (s *scope) release(hat string) {
	var released []delivery
	s.held = slices.DeleteFunc(s.held, func(d delivery) bool {
		if d.hat == hat {
			released = append(released, d)
		}
		return d.hat == hat
	})
	s.queue = append(released, s.queue...)
}

// refund returns an activation that will be taken again.
func (s *scope) refund(hat string) {
	b := s.budgets[hat]
	b.used = max(0, b.used-1)
	s.budgets[hat] = b
}

func (s *scope) requeue(a *activation) {
	again := make([]delivery, len(a.events))
	for i, e := range a.events {
		again[i] = delivery{Event: e, hat: a.hat}
	}
	s.queue = append(again, s.queue...)
}

func (l *Loop) exhausted(s *scope, hat string, waiting []delivery) {
	s.held = append(s.held, waiting...)
	l.raise(s, s.exhaustion(hat, waiting), s.outOfBudget(hat))
}

func (s *scope) exhaustion(hat string, waiting []delivery) Event {
	report := struct {
		Hat   string   `json:"hat"`
		Limit int      `json:"limit"`
		Held  []string `json:"held"`
	}{Hat: hat, Limit: s.budgets[hat].used}
	for _, d := range waiting {
		report.Held = append(report.Held, d.Topic)
	}
	return Event{Topic: hat + suffixExhausted, Payload: PayloadOf(report)}
}

func (s *scope) outOfBudget(hat string) Ending {
	return Ending{Reason: MaxActivations, Hat: hat, Spent: hat, Detail: fmt.Sprintf(
		"%s is needed again, but its budget (max_activations: %d) is exhausted", hat, s.budgets[hat].used)}
}
