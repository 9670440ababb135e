package eventloop

import (
	"fmt"
	"slices"
	"time"
)

// A meter counts what the whole run has spent.
type meter struct {
	iterations int
	cost       float64
	runtime    time.Duration
	// issued is the highest iteration number given out. A turn that spends no
	// iteration, such as an interrupted one, returns its number to be used next.
	issued   int
	returned []int
}

func (m *meter) nextIteration() int {
	if len(m.returned) > 0 {
		return slices.Min(m.returned)
	}
	return m.issued + 1
}

func (m *meter) takeIteration() int {
	n := m.nextIteration()
	m.returned = slices.DeleteFunc(m.returned, func(r int) bool { return r == n })
	m.issued = max(m.issued, n)
	return n
}

// advanceClock counts time as runtime unless it passed in waiting for a
// provider or a person, or between sessions.
func (l *Loop) advanceClock(now time.Time) {
	cooling := l.wait != nil && l.wait.Trouble == nil
	if (len(l.running) > 0 || cooling) && l.pausedBy() == "" && now.After(l.now) {
		l.meter.runtime += now.Sub(l.now)
	}
	l.now = now
}

// limitReached returns the limit that keeps another turn from starting.
func (l *Loop) limitReached() *Ending {
	limits, m := l.workflow.Loop, &l.meter
	switch {
	case m.nextIteration() > limits.MaxIterations:
		return &Ending{Reason: MaxIterations, Detail: fmt.Sprintf("the limit of %d iterations is reached", limits.MaxIterations)}
	case limits.MaxRuntime > 0 && m.runtime >= limits.MaxRuntime:
		return &Ending{Reason: MaxRuntime, Detail: fmt.Sprintf("the runtime limit of %s is reached", limits.MaxRuntime)}
	case limits.MaxCostUSD > 0 && m.cost >= limits.MaxCostUSD:
		return &Ending{Reason: MaxCost, Detail: fmt.Sprintf("$%.4g is spent, and the cost limit is $%.4g", m.cost, limits.MaxCostUSD)}
	case l.tooLate(l.now):
		return &Ending{Reason: Deadline, Detail: "the time that --until gave has come"}
	}
	return nil
}

// tooLate reports that no turn may start at a time.
func (l *Loop) tooLate(t time.Time) bool {
	return !l.session.Until.IsZero() && !t.Before(l.session.Until)
}

// mayStart reports whether an activation may start a job. Under --step, only
// the first to ask may.
func (l *Loop) mayStart(a *activation) bool {
	if l.session.Step && l.stepped && !a.stepping {
		l.blocked = &Ending{Reason: Stepped, Detail: "one step is taken; next is " + a.hat, Hat: a.hat}
		return false
	}
	return !l.holding()
}

// begin records that the scope's activation has a job running.
func (l *Loop) begin(s *scope, doing phase) Job {
	job, a := l.newJob(s.active.hat, s.Place), s.active
	a.job, a.phase = job.ID, doing
	if doing == working {
		l.stepped, a.stepping = true, true
	}
	return job
}
