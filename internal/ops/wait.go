package ops

import (
	"cmp"
	"context"
	"errors"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/view/history"
)

// Ended is how a run's last session ended.
type Ended struct {
	eventloop.Ending
	// Next is the command that follows that ending.
	Next string
}

// Wait returns once no process drives the run, or with ctx's error.
func (r Run) Wait(ctx context.Context) (Ended, error) {
	if err := r.mayWait(); err != nil {
		return Ended{}, err
	}
	return r.awaitEnding(ctx)
}

func (r Run) mayWait() error {
	turn, _ := r.caller.turnIn(r.Workspace)
	if (turn.Run == r.ID || r.caller.Job.Run == r.ID && r.caller.worksIn(r.Workspace)) && r.Live() {
		return errors.New("a run cannot wait for itself; name another, as in `ralph wait ID`")
	}
	return nil
}

func (r Run) awaitEnding(ctx context.Context) (Ended, error) {
	if err := await(ctx, func() bool { return !r.Live() }); err != nil {
		return Ended{}, err
	}
	past, err := r.load(nil)
	if err != nil {
		return Ended{}, err
	}
	ending := *cmp.Or(past.Loop.Status().Ending, history.Killed())
	return Ended{ending, history.NextCommand(past.Loop, ending)}, nil
}

// WaitUntilIdle returns once no process drives the run, or it can do nothing
// until a question is answered, or ctx has ended.
func (r Run) WaitUntilIdle(ctx context.Context) error {
	if err := r.mayWait(); err != nil {
		return err
	}
	return r.Follow(ctx, nil, func(past *history.Run) bool {
		asking := past.Loop != nil && past.State() == history.Waiting && past.Loop.Status().Ending == nil && len(past.Core().Questions) > 0
		return past.Live && !asking
	})
}
