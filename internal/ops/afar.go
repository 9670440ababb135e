package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/view/history"
)

// Launch is [Caller.Detach] for a person who has no terminal: what the process
// says as it fails is the error. The run is nil if it came to an ending at once.
func (c Caller) Launch(ctx context.Context, r Request) (*Run, error) {
	var said lastWords
	child, err := c.Detach(ctx, r, false, said.streams())
	if err != nil {
		return nil, err
	} else if child.Run == nil {
		return nil, said.fault(child.Wait())
	}
	return child.Run, nil
}

// LaunchQueue is the same for [Caller.DetachQueue].
func (c Caller) LaunchQueue(ctx context.Context, r QueueRequest) error {
	var said lastWords
	child, err := c.DetachQueue(ctx, r, said.streams())
	if err != nil || child.Log != "" {
		return err
	}
	return said.fault(child.Wait())
}

// lastWords may be read once their process has ended.
type lastWords struct{ out, err strings.Builder }

func (w *lastWords) streams() Streams { return Streams{Out: &w.out, Err: &w.err} }

func (w *lastWords) fault(status int) error {
	for _, reason := range []eventloop.Reason{eventloop.Completed, eventloop.MaxCost, eventloop.Waiting} {
		if status == reason.ExitCode() {
			return nil
		}
	}
	said := strings.TrimPrefix(strings.TrimSpace(w.err.String()+w.out.String()), "ralph: ")
	return errors.New(cmp.Or(said, fmt.Sprint("ralph exited ", status)))
}

// GoOn launches what [history.NextCommand] would have a person type: it
// continues the run, and raises whatever limit stopped it.
func (r Run) GoOn(ctx context.Context) error {
	if err := r.permit("continue a run"); err != nil {
		return err
	}
	past, err := r.load(nil)
	switch {
	case err != nil:
		return err
	case past.Live:
		return errors.New("the run is going on already")
	case r.Queued():
		return errors.New("the run belongs to the queue, which holds the night's limits; retry its entry if that has failed, and run the queue")
	}
	request := Request{Config: Config{Overrides: history.RaisedLimits(past.Loop)}, Continue: &Continuation{Run: r.ID}}
	switch ending := cmp.Or(past.Loop.Status().Ending, &eventloop.Ending{}); {
	case ending.Spent != "":
		request.Continue.Grants = map[string]int{ending.Spent: 1}
	case ending.Reason == eventloop.Reserved:
		request.Reserve = new(0.0)
	case ending.Reason == eventloop.Stepped:
		request.Step = true
	}
	_, err = r.caller.Launch(ctx, request)
	return err
}
