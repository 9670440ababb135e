package eventloop

import (
	"slices"
	"time"
)

// Status is what a caller may know of a loop between steps.
type Status struct {
	Iterations int
	CostUSD    float64
	// Runtime leaves out waits for a provider or a person.
	Runtime time.Duration

	Running   []Job
	Questions []Question
	Wait      *Wait
	Paused    bool
	// PausedBy is the pause's [Pause.By].
	PausedBy string
	// Stopping is set from a stop until the running jobs have been reported.
	Stopping bool
	// Ending is nil while the run goes on.
	Ending *Ending
}

// Status returns the loop's present status.
func (l *Loop) Status() Status {
	return Status{
		Iterations: l.meter.iterations,
		CostUSD:    l.meter.cost,
		Runtime:    l.meter.runtime,
		Running:    slices.Clone(l.running),
		Questions:  l.questions(),
		Wait:       l.wait,
		Paused:     l.paused != nil,
		PausedBy:   l.pausedBy(),
		Stopping:   l.stop != nil && l.ending == nil,
		Ending:     l.ending,
	}
}

func (l *Loop) pausedBy() string {
	if l.paused == nil {
		return ""
	}
	return l.paused.By
}

func (l *Loop) questions() (open []Question) {
	if l.top == nil {
		return nil
	}
	for s := range l.top.live {
		if s.active != nil && s.active.question != nil {
			open = append(open, *s.active.question)
		}
	}
	return open
}

// A Budget is one hat's activations in one scope.
type Budget struct {
	Hat string
	Place
	Used int
	// Limit includes grants. It is -1 if there is no limit, or if its expression
	// has not been evaluated yet.
	Limit int
}

// Budgets lists every hat's budget in the top scope, and then those that the
// open items have drawn on.
func (l *Loop) Budgets() (all []Budget) {
	if l.top == nil {
		return nil
	}
	for s := range l.top.live {
		for _, h := range l.workflow.Hats {
			b := s.budgets[h.ID]
			if b.used == 0 && s != l.top {
				continue
			}
			if h.MaxActivations == nil || h.MaxActivations.Static {
				b.limit = value(l.evaluation(s, nil), h.MaxActivations, unlimited)
			} else if b.used == 0 {
				b.limit = unlimited
			}
			if b.limit != unlimited {
				b.limit += b.granted
			}
			all = append(all, Budget{Hat: h.ID, Place: s.Place, Used: b.used, Limit: b.limit})
		}
	}
	return all
}
