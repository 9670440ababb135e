package ops

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/queue"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/pace"
	"github.com/ralph/ralph/internal/view/history"
)

// A NotLiveError says that no process is driving the run.
type NotLiveError struct{ ID string }

func (e *NotLiveError) Error() string {
	return fmt.Sprintf("the run %s is not live; `ralph status%s` says how it ended", e.ID, workspace.Selector(e.ID))
}

// Stopped is what came of a stop.
type Stopped struct {
	// Reason is "" while the run finishes its running work.
	Reason eventloop.Reason
	// Next is the command that follows that ending.
	Next string
}

// Stop ends the run after its running work. With now it interrupts that work,
// and returns when the run has ended.
func (r Run) Stop(ctx context.Context, now bool) (Stopped, error) {
	status, err := r.control("stop a run")
	if err != nil {
		return Stopped{}, err
	}
	stop := &eventloop.Stop{Ending: *queue.Stopped(), Now: now}
	if err := r.send(ctx, journal.Input{Stop: stop}); err != nil || !now && len(status.Running) > 0 {
		return Stopped{}, err
	}
	ended, err := r.awaitEnding(ctx)
	return Stopped{ended.Reason, ended.Next}, err
}

// Pause holds back new work, and reports whether it was held back already.
func (r Run) Pause(ctx context.Context) (already bool, _ error) {
	status, err := r.control("pause a run")
	if err != nil || status.Paused {
		return status.Paused, err
	}
	return false, r.send(ctx, journal.Input{Pause: &eventloop.Pause{}})
}

// Resumed is what came of a resume. At most one field is set.
type Resumed struct {
	// Unpaused reports the end of a pause, or of a hook's suspension.
	Unpaused bool
	// Backend is the one whose wait is lifted.
	Backend string
	// Question is what the run waits for instead.
	Question *eventloop.Question
}

// Resume ends a pause or a hook's suspension, or else a wait for a provider.
func (r Run) Resume(ctx context.Context) (Resumed, error) {
	switch status, err := r.control("resume a run"); {
	case err != nil:
		return Resumed{}, err
	case status.Stopping:
		return Resumed{}, fmt.Errorf("the run is stopping; when it has ended, use `ralph run --continue%s`", workspace.Selector(r.ID))
	case status.Paused:
		return Resumed{Unpaused: true}, r.send(ctx, journal.Input{Pause: &eventloop.Pause{Off: true}})
	case status.Wait != nil && status.Wait.Trouble != nil:
		return Resumed{Backend: status.Wait.Backend}, r.liftWaits(ctx)
	case len(status.Questions) > 0:
		return Resumed{Question: &status.Questions[0]}, nil
	}
	return Resumed{}, nil
}

// Retry lifts any wait for a provider, in a live run or in one that is to be continued.
func (r Run) Retry(ctx context.Context) (Receipt, error) {
	if err := r.permit("retry a provider"); err != nil {
		return Receipt{}, err
	}
	past, err := r.load(nil)
	if err != nil {
		return Receipt{}, err
	}
	if isOver(past.Loop) {
		return Receipt{}, errors.New("the run is over, and waits for nothing")
	}
	return receiptFrom(past), r.liftWaits(ctx)
}

func (r Run) liftWaits(ctx context.Context) error {
	return r.send(ctx, journal.Input{RetryNow: &eventloop.RetryNow{}})
}

// control returns the status of a live run that the caller may act on. One that
// has not begun has the zero status.
func (r Run) control(action string) (eventloop.Status, error) {
	if err := r.permit(action); err != nil {
		return eventloop.Status{}, err
	}
	if !r.Live() {
		return eventloop.Status{}, &NotLiveError{r.ID}
	}
	past, err := r.load(nil)
	if _, starting := errors.AsType[*history.NotBegunError](err); starting {
		return eventloop.Status{}, nil
	} else if err != nil {
		return eventloop.Status{}, err
	}
	return past.Core(), nil
}

// send gives the run a while to take a message, so that the next operation sees its effect.
func (r Run) send(ctx context.Context, in journal.Input) error {
	const patience = 10 * time.Second
	box := r.Inbox()
	if err := box.Send(in); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	// The message is durable, so a run that is slow to take it is no failure.
	_ = await(ctx, func() bool { return len(box.Messages()) == 0 || !r.Live() })
	return nil
}

func await(ctx context.Context, done func() bool) error {
	const interval = 25 * time.Millisecond
	return pace.Until(ctx, interval, done)
}
