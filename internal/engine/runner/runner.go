// Package runner drives the core. It journals each input before acting on it,
// hands work to a Host, and brings in the clock and what people send.
package runner

import (
	"context"
	"fmt"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/sys/pace"
)

// A Host is the world that work is done in. The runner calls it from one
// goroutine; only a Task runs on another.
type Host interface {
	// Begin prepares a job.
	Begin(eventloop.Work) (Task, error)
	// Recover reports a job that was running when ralph was killed.
	Recover(journal.Running) (journal.Record, error)
	// Survey adds to a record what changed while no job was running.
	Survey(*journal.Record) error
}

// A Task does a job, and returns promptly once ctx ends.
type Task func(ctx context.Context) RecordFunc

// A RecordFunc returns the record of a job that has ended. An error means that ralph
// failed, and not the job: the run stops, and the job is done again on resume.
type RecordFunc func() (journal.Record, error)

// A Journal stores a record durably.
type Journal interface {
	Write(journal.Record) error
}

// A Runner takes one session of a run to its ending.
type Runner struct {
	// Player has replayed whatever the journal holds already.
	Player  *journal.Player
	Journal Journal
	Host    Host
	// Observe is shown each step once it is durable, before its work begins.
	Observe func(journal.Step)
	// Warn is told of a message that could not be used.
	Warn func(error)
	// SideTasks, if set, returns what must be done after a step and before more
	// work begins. It is not called for a replayed step.
	SideTasks func(journal.Step) []SideTask
	// Underway, if set, is called once the run is past its start: its first hooks
	// have ended and work has begun, or it is paused or waiting.
	Underway func()
	// Veto, if set, is asked just before each turn. If it gives an ending, the turn
	// does not start, and the run stops once its running jobs have ended.
	Veto func() *eventloop.Ending
	// Collect, if set, brings into the inbox what was sent elsewhere. It is called when a job has ended.
	Collect func()

	Inbox journal.Inbox
	// Taken holds the names of the messages that the journal has already.
	Taken map[string]bool
	// StopFile is a path. If a file appears there, the run stops after the running jobs.
	StopFile string
	// Attended says that somebody may answer a question, so the run should stay.
	Attended bool

	jobs      context.Context
	stopJobs  context.CancelFunc
	ended     chan endedJob
	working   int
	sideTasks sideTasks
	interrupt <-chan struct{}
	// interrupted is not nil once the run's context has ended.
	interrupted func() error
}

type endedJob struct {
	job    int
	record RecordFunc
}

const (
	pollInterval = 100 * time.Millisecond
	// Heartbeat is how often a tick is journalled while jobs run. A KILL loses at
	// most this much of the run's recorded runtime.
	Heartbeat = 30 * time.Second
)

// A Refusal is the error of an input that the core rejected. Nothing was stored.
type Refusal struct{ error }

func (r Refusal) Unwrap() error { return r.error }

// Run feeds the record that opens the session, a start or a resume, and goes on
// to an ending. Ending ctx interrupts the run. After an error the journal holds
// what a KILL would have left. Either way, no job is left running.
func (r *Runner) Run(ctx context.Context, opening journal.Record) (eventloop.Ending, error) {
	r.jobs, r.stopJobs = context.WithCancel(context.WithoutCancel(ctx))
	r.ended = make(chan endedJob)
	defer r.abandon()
	if err := r.open(opening); err != nil {
		return eventloop.Ending{}, err
	}
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	r.interrupt, r.interrupted = ctx.Done(), ctx.Err
	for {
		status := r.Player.Loop.Status()
		if status.Ending != nil {
			r.finishSideTasks()
			return *status.Ending, nil
		}
		if err := r.advance(status, poll.C); err != nil {
			return eventloop.Ending{}, err
		}
	}
}

// advance does the next thing that there is to do, waiting for one if need be.
func (r *Runner) advance(status eventloop.Status, poll <-chan time.Time) error {
	r.sideTasks.startNext()
	if released, err := r.releaseHeld(status); released {
		return err
	}
	if r.onlyAnAnswerHelps(status) {
		return r.stopForAnswer(status)
	}
	if underway := r.Underway; underway != nil && !status.Stopping && (status.Paused || !r.sideTasks.pending()) {
		r.Underway = nil
		underway()
	}
	select {
	case done := <-r.ended:
		return r.finish(done)
	case submitted, running := <-r.sideTasks.records:
		return r.takeSubmission(submitted, running)
	case <-poll:
		return r.poll()
	case <-r.interrupt:
		r.interrupt = nil
		return r.stop(eventloop.Interrupted, "ralph was interrupted", true)
	}
}

// feed steps and stores a record, and then starts the work that it calls for.
func (r *Runner) feed(record journal.Record) error {
	step, err := r.step(record)
	if record.Stop != nil && record.Stop.Now {
		r.stopJobs()
		r.sideTasks.drop()
	}
	if err == nil && r.SideTasks != nil {
		r.sideTasks.queue = append(r.sideTasks.queue, r.SideTasks(step)...)
	}
	for _, effect := range step.Effects {
		if work, ok := effect.(eventloop.Work); ok && (r.sideTasks.pending() || r.mayVeto(work)) {
			r.sideTasks.held = append(r.sideTasks.held, work)
		} else if ok {
			r.dispatch(work)
		}
	}
	return err
}

// step puts a record to the core, and stores it if the core accepts it.
func (r *Runner) step(record journal.Record) (journal.Step, error) {
	record.Seq = r.Player.Seq + 1
	if record.Seq == 1 {
		record.Format = journal.Format
	}
	if record.At.IsZero() {
		record.At = time.Now().UTC()
	}
	idle := r.Player.Loop == nil || len(r.Player.Loop.Status().Running) == len(r.sideTasks.held)
	step, err := r.Player.Play(record)
	if err != nil {
		return journal.Step{}, Refusal{err}
	}
	if idle && record.Stop == nil {
		if err := r.Host.Survey(&step.Record); err != nil {
			return journal.Step{}, err
		}
	}
	if err := r.Journal.Write(step.Record); err != nil {
		return journal.Step{}, fmt.Errorf("cannot write the journal: %w", err)
	}
	r.Observe(step)
	return step, nil
}

func (r *Runner) dispatch(work eventloop.Work) {
	task, err := r.Host.Begin(work)
	r.working++
	pace.Go(func() {
		record := func() (journal.Record, error) { return journal.Record{}, err }
		if err == nil {
			record = task(r.jobs)
		}
		r.ended <- endedJob{work.Info().ID, record}
	})
}

// finish takes in what people sent during a job before the job's own result,
// so that guidance or a stop is never a turn late.
func (r *Runner) finish(done endedJob) error {
	if r.working--; r.Collect != nil {
		r.Collect()
	}
	if err := r.takeRequests(); err != nil {
		return err
	}
	record, err := done.record()
	return r.feedFinished(done.job, record, err)
}

func (r *Runner) feedFinished(job int, record journal.Record, fault error) error {
	if record.Finished == nil {
		record.Finished = &eventloop.Finished{}
	}
	record.Finished.Job, record.Finished.Gist = job, journal.Gist(*record.Finished)
	if fault != nil {
		if record.Finished.Failure == "" {
			record.Finished.Interrupted = true
		}
		reason := eventloop.Failed
		if r.interrupted() != nil {
			reason = eventloop.Interrupted
		}
		if err := r.stop(reason, fault.Error(), true); err != nil {
			return err
		}
	}
	return r.feed(record)
}

func (r *Runner) stop(reason eventloop.Reason, detail string, now bool) error {
	stop := &eventloop.Stop{Ending: eventloop.Ending{Reason: reason, Detail: detail}, Now: now}
	return r.feed(journal.Record{Input: journal.Input{Stop: stop}})
}

// abandon ends whatever is still running when Run returns, and waits for it.
func (r *Runner) abandon() {
	r.stopJobs()
	r.sideTasks.drop()
	r.finishSideTasks()
	for ; r.working > 0; r.working-- {
		<-r.ended
	}
}
