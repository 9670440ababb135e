package runner

import (
	"context"
	"errors"
	"slices"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
)

// A SideTask is work that the core did not ask for, such as a hook. No new job
// begins until it ends. It runs on a goroutine of its own, and returns promptly
// once ctx ends.
//
// submit hands the run a record, and returns once that is journalled. After the
// run's ending, only the record's notices are used.
type SideTask func(ctx context.Context, submit func(journal.Record))

// sideTasks is a queue. They run one at a time, in order.
type sideTasks struct {
	queue []SideTask
	// cancel and records are set while a task runs. records is closed when it ends.
	cancel  context.CancelFunc
	records chan submission
	// held is the core's work that waits for the queue to empty.
	held []eventloop.Work
}

type submission struct {
	record journal.Record
	taken  chan struct{}
}

// pending reports that new work must wait.
func (q *sideTasks) pending() bool { return q.records != nil || len(q.queue) > 0 || len(q.held) > 0 }

func (q *sideTasks) startNext() {
	if q.records != nil || len(q.queue) == 0 {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	task, records := q.queue[0], make(chan submission)
	q.queue, q.cancel, q.records = q.queue[1:], cancel, records
	go func() {
		defer close(records)
		defer cancel()
		task(ctx, func(record journal.Record) {
			taken := make(chan struct{})
			records <- submission{record, taken}
			<-taken
		})
	}()
}

func (q *sideTasks) drop() {
	q.queue = nil
	if q.records != nil {
		q.cancel()
	}
}

// takeSubmission journals a record of the running side task, or notes that it has ended.
func (r *Runner) takeSubmission(s submission, running bool) error {
	if !running {
		r.sideTasks.records = nil
		return nil
	}
	defer close(s.taken)
	return r.feed(s.record)
}

// releaseHeld begins the oldest work that was held for side tasks. If the run is
// stopping, it reports a turn or a command as interrupted instead. It returns
// whether there was any work to release.
func (r *Runner) releaseHeld(status eventloop.Status) (bool, error) {
	q := &r.sideTasks
	if q.records != nil || len(q.held) == 0 || status.Paused && !status.Stopping {
		return false, nil
	}
	work := q.held[0]
	if r.mayVeto(work) && !status.Stopping {
		if ending := r.Veto(); ending != nil {
			return true, r.stop(ending.Reason, ending.Detail, false)
		}
	}
	q.held = slices.Delete(q.held, 0, 1)
	switch work.(type) {
	case eventloop.StartTurn, eventloop.RunCommand:
		if status.Stopping {
			return true, r.feedFinished(work.Info().ID, journal.Record{Input: journal.Input{Finished: &eventloop.Finished{Interrupted: true}}}, nil)
		}
	}
	r.dispatch(work)
	return true, nil
}

func (r *Runner) mayVeto(work eventloop.Work) bool {
	_, turn := work.(eventloop.StartTurn)
	return turn && r.Veto != nil
}

// finishSideTasks runs the side tasks that are left once the run has ended.
func (r *Runner) finishSideTasks() {
	for q := &r.sideTasks; q.records != nil || len(q.queue) > 0; q.records = nil {
		q.startNext()
		for s := range q.records {
			for _, notice := range s.record.Notices {
				r.Warn(errors.New(notice))
			}
			close(s.taken)
		}
	}
}
