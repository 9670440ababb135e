package eventloop

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ralph/ralph/hats"
)

// A Loop is the state of one run.
type Loop struct {
	workflow  *hats.Workflow
	listeners listeners
	// static is the environment of expressions that use only params.
	static   *hats.Env
	evaluate Evaluator
	run      hats.RunInfo
	session  Session

	top *scope
	// seen holds every topic accepted so far, in any scope.
	seen      map[string]bool
	openTasks []string
	guidance  []string
	answers   []Advice
	// guidanceShown counts the pieces of guidance that a finished turn was shown.
	guidanceShown int
	lastAgent     *pastTurn
	outages       map[string]outage

	now       time.Time
	meter     meter
	notBefore time.Time
	running   []Job
	jobs      int
	scopes    int

	paused  *Pause
	stepped bool
	stop    *Stop
	ending  *Ending

	// These three are worked out afresh by each step.
	effects []Effect
	blocked *Ending
	wait    *Wait
}

// New returns a loop that has not started.
func New(w *hats.Workflow) *Loop {
	l := &Loop{
		evaluate: (*hats.Expr).Eval,
		seen:     map[string]bool{},
		outages:  map[string]outage{},
	}
	l.use(w)
	return l
}

// Workflow returns the workflow that the loop is running.
func (l *Loop) Workflow() *hats.Workflow { return l.workflow }

// Run describes the run.
func (l *Loop) Run() hats.RunInfo { return l.run }

// Step tells the loop a fact, learnt at the given time. An input that makes no
// sense in the present state gives an error and changes nothing.
func (l *Loop) Step(now time.Time, in Input) ([]Effect, error) {
	if err := l.admit(in); err != nil {
		return nil, err
	}
	before, spent := l.now, l.meter.runtime
	l.advanceClock(now)
	l.effects = nil
	if err := in.apply(l); err != nil {
		l.now, l.meter.runtime = before, spent
		return nil, err
	}
	if l.ending == nil {
		l.advance()
	}
	return l.effects, nil
}

// admit refuses an input that does not fit the run's state. An ended run still
// takes guidance, amendments, answers and events, and acts on them when it is resumed.
func (l *Loop) admit(in Input) error {
	resumed, _ := in.(Resumed)
	switch over, reopening := l.ending != nil && l.ending.Reason.Final(), resumed.Reopen != ""; {
	case over && !reopening:
		return fmt.Errorf("the run is %s", l.ending.Reason)
	case reopening && !over:
		return errors.New("only a run that is over can be reopened")
	}
	if _, starting := in.(Started); starting != (l.top == nil) {
		return errors.New("a run starts once, before anything else")
	}
	switch in.(type) {
	case Resumed:
		if l.ending == nil {
			return errors.New("the run has not ended")
		}
	case Stop, Pause, Finished:
		if l.ending != nil {
			return errors.New("the run has ended")
		}
	}
	return nil
}

// advance does all that can be done without another fact.
func (l *Loop) advance() {
	awaited := l.wait
	l.blocked, l.wait = nil, nil
	l.drive(l.top)
	if ending := l.endingNow(); ending != nil {
		l.ending, l.wait = ending, nil
		l.addEffect(End{*ending})
	} else if l.wait != nil && (awaited == nil || !awaited.Until.Equal(l.wait.Until)) {
		l.addEffect(*l.wait)
	}
}

// endingNow returns how the run ends, if it ends now.
func (l *Loop) endingNow() *Ending {
	switch {
	case len(l.running) > 0:
		return nil
	case l.stop != nil && l.stop.Reason.Final():
		return &l.stop.Ending
	case l.top.ending != nil:
		return l.top.ending
	case l.stop != nil:
		return &l.stop.Ending
	case l.wait != nil:
		return nil
	}
	return l.blocked
}

func (l *Loop) use(w *hats.Workflow) {
	l.workflow, l.listeners, l.static = w, listenersOf(w), &hats.Env{Params: w.ParamValues()}
}

func (l *Loop) addEffect(e Effect) { l.effects = append(l.effects, e) }

// halt ends the whole run as soon as the running jobs allow.
func (l *Loop) halt(e Ending) {
	if l.stop == nil || e.Reason.Final() {
		l.stop = &Stop{Ending: e}
	}
}

// holding reports that no new job may start.
func (l *Loop) holding() bool { return l.stop != nil || l.paused != nil }

func (l *Loop) newJob(hat string, at Place) Job {
	l.jobs++
	job := Job{ID: l.jobs, Hat: hat, Place: at}
	l.running = append(l.running, job)
	return job
}

func (in Started) apply(l *Loop) error {
	l.run, l.session, l.top = in.Run, in.Session, newScope(nil, Place{})
	l.publish(l.top, "", l.startingEvent())
	for _, text := range in.Guidance {
		l.guide(text)
	}
	return nil
}

func (l *Loop) startingEvent() Event {
	return Event{Topic: l.workflow.Loop.StartingEvent, Payload: PayloadOf(l.run.Prompt)}
}

func (in Finished) apply(l *Loop) error {
	at := slices.IndexFunc(l.running, func(j Job) bool { return j.ID == in.Job })
	if at < 0 {
		return fmt.Errorf("job %d is not running", in.Job)
	}
	l.running = slices.Delete(l.running, at, at+1)
	l.meter.cost += in.CostUSD
	for s := range l.top.live {
		switch {
		case s.job == in.Job:
			l.worktreeEnded(s, in)
		case s.active != nil && s.active.job == in.Job:
			l.jobEnded(s, in)
		default:
			continue
		}
		break
	}
	return nil
}

func (in Stop) apply(l *Loop) error {
	if in.Reason.Final() {
		return errors.New("only the workflow can complete or cancel a run")
	}
	if l.stop == nil || in.Now && !l.stop.Reason.Final() {
		l.stop = &in
	}
	return nil
}

func (in Pause) apply(l *Loop) error {
	l.paused = &in
	if in.Off {
		l.paused = nil
		l.forgive()
	}
	return nil
}

func (Tick) apply(*Loop) error { return nil }
