package runner

import (
	"context"
	"errors"
	"slices"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
)

// An Errand is done aside from the core, and before any more work begins. It
// runs on a goroutine of its own and returns promptly once ctx ends. tell
// returns when the run has taken a record; after the ending, only its notices.
type Errand func(ctx context.Context, tell func(journal.Record))

// errands are run one at a time, in order.
type errands struct {
	queue []Errand
	// cancel and told are set while one runs. told is closed when it ends.
	cancel context.CancelFunc
	told   chan telling
	// held is the work that waits for them.
	held []eventloop.Work
}

type telling struct {
	record journal.Record
	taken  chan struct{}
}

// pending reports that new work must wait.
func (e *errands) pending() bool { return e.told != nil || len(e.queue) > 0 || len(e.held) > 0 }

func (e *errands) startNext() {
	if e.told != nil || len(e.queue) == 0 {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	errand, told := e.queue[0], make(chan telling)
	e.queue, e.cancel, e.told = e.queue[1:], cancel, told
	go func() {
		defer close(told)
		defer cancel()
		errand(ctx, func(record journal.Record) {
			taken := make(chan struct{})
			told <- telling{record, taken}
			<-taken
		})
	}()
}

func (e *errands) drop() {
	e.queue = nil
	if e.told != nil {
		e.cancel()
	}
}

// hear takes what the running errand says, or notes that it has ended.
func (r *Runner) hear(t telling, running bool) error {
	if !running {
		r.errands.told = nil
		return nil
	}
	defer close(t.taken)
	return r.feed(t.record)
}

// release begins the oldest work that was held, or gives it back to a run that
// is stopping. It reports whether there was any to release.
func (r *Runner) release(status eventloop.Status) (bool, error) {
	e := &r.errands
	if e.told != nil || len(e.held) == 0 || status.Paused && !status.Stopping {
		return false, nil
	}
	work := e.held[0]
	e.held = slices.Delete(e.held, 0, 1)
	switch work.(type) {
	case eventloop.StartTurn, eventloop.RunCommand:
		if status.Stopping {
			return true, r.report(work.Info().ID, journal.Record{Input: journal.Input{Finished: &eventloop.Finished{Interrupted: true}}}, nil)
		}
	}
	r.dispatch(work)
	return true, nil
}

// finishErrands runs those that are left when the journal takes no more.
func (r *Runner) finishErrands() {
	for e := &r.errands; e.told != nil || len(e.queue) > 0; e.told = nil {
		e.startNext()
		for t := range e.told {
			for _, notice := range t.record.Notices {
				r.Warn(errors.New(notice))
			}
			close(t.taken)
		}
	}
}
