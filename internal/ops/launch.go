package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/ralph/ralph/internal/view/history"
)

// Launched is a run that has been given a process of its own.
type Launched struct {
	Run Run
	// Ended reports that it came to an ending before it was under way.
	Ended bool
	// Said is what the process printed until then.
	Said string
}

// Launch is [Caller.Detach] for a person who has no terminal. If no run comes of
// it, the error is what the process said.
func (c Caller) Launch(ctx context.Context, r Request) (Launched, error) {
	child, said, err := overhear(func(s Streams) (*Process, error) { return c.Detach(ctx, r, false, s) })
	if err != nil {
		return Launched{}, err
	}
	run := cmp.Or(child.Run, child.Ended)
	if run == nil {
		return Launched{}, LastWords(said, child.Wait())
	}
	return Launched{*run, child.Run == nil, said}, nil
}

// LaunchQueue is the same for [Caller.DetachQueue].
func (c Caller) LaunchQueue(ctx context.Context, r QueueRequest) error {
	child, said, err := overhear(func(s Streams) (*QueueProcess, error) { return c.DetachQueue(ctx, r, s) })
	if err != nil || child.Log != "" {
		return err
	}
	return LastWords(said, child.Wait())
}

// overhear lends a child a file and not a pipe, so that all which it said is there once it has left.
func overhear[P any](detach func(Streams) (*P, error)) (child *P, said string, _ error) {
	const mostBytes = 16 << 10
	file, err := os.CreateTemp("", "ralph-launch-")
	if err != nil {
		return nil, "", err
	}
	defer file.Close()
	os.Remove(file.Name())
	child, err = detach(Streams{Out: file, Err: file})
	raw, _ := io.ReadAll(io.NewSectionReader(file, 0, mostBytes)) // a run that is under way is no failure
	return child, strings.TrimSpace(string(raw)), err
}

// LastWords is the error of a process of ralph's, from what it said or else from its exit status.
func LastWords(said string, status int) error {
	return errors.New(cmp.Or(strings.TrimPrefix(said, "ralph: "), fmt.Sprintf("ralph exited %d with nothing to say; try again, or from a shell", status)))
}

// GoOn launches the continuation that [history.NextCommand] would have a person type.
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
	way := history.WayOnFrom(past.Loop, past.Loop.Status().Ending)
	request := Request{Config: Config{Overrides: way.Limits}, Step: way.Step, Continue: &Continuation{Run: r.ID}}
	if way.Grant != "" {
		request.Continue.Grants = map[string]int{way.Grant: 1}
	}
	if way.Unreserve {
		request.Reserve = new(0.0)
	}
	_, err = r.caller.Launch(ctx, request)
	return err
}
