package ops

import (
	"context"
	"encoding/json"
	"io"

	"github.com/ralph/ralph/internal/engine/detach"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
)

// An Order is all that a run's own process is told.
type Order struct {
	Caller  Caller  `json:"caller"`
	Request Request `json:"request"`
	// Watched reports that a person is shown the run.
	Watched bool `json:"watched,omitempty"`
	// Queue stands in for Request in the process of a queue.
	Queue *QueueRequest `json:"queue,omitempty"`
}

// Streams are what a detached process has until its run is under way, so that
// whatever goes wrong early is seen.
type Streams = detach.Streams

// A Process drives a run, and outlives its caller.
type Process struct {
	*detach.Process
	// Run is nil if the process ended before its run was under way.
	Run *Run
	// Ended is set instead if it had a run all the same, such as one whose first hat asks.
	Ended *Run
}

// Detach gives a request to a new process of this program, which must ask for
// [Detached]. It returns once the run is under way, or that process has ended.
// Until then, the end of ctx interrupts it.
func (c Caller) Detach(ctx context.Context, r Request, watched bool, streams Streams) (*Process, error) {
	// The child would say so too, but not as an error that a caller can tell.
	if r.Continue != nil {
		if _, err := c.findToContinue(r); err != nil {
			return nil, err
		}
	}
	child, err := detach.Start(ctx, []string{"run"}, Order{Caller: c, Request: r, Watched: watched}, streams)
	if err != nil {
		return nil, err
	}
	if child.Address == nil {
		return &Process{Process: child}, nil
	}
	run, err := c.runAt(*child.Address)
	if child.Address.Ended {
		return &Process{Process: child, Ended: run}, nil // its worktree may be gone
	}
	return &Process{Process: child, Run: run}, err
}

func (c Caller) runAt(at detach.Address) (*Run, error) {
	w, err := workspace.Open(at.Root)
	if err != nil {
		return nil, err
	}
	run, err := w.Select(at.Run)
	if err != nil {
		return nil, err
	}
	return &Run{Run: run, Workspace: w, caller: c}, nil
}

// A QueueProcess runs a queue, and outlives its caller.
type QueueProcess struct {
	*detach.Process
	// Log is "" if the process ended before the queue was under way.
	Log string
}

// DetachQueue is Detach for [Caller.RunQueue].
func (c Caller) DetachQueue(ctx context.Context, r QueueRequest, streams Streams) (*QueueProcess, error) {
	checkout, err := c.checkoutTo("run the queue")
	if err != nil {
		return nil, err
	}
	child, err := detach.Start(ctx, []string{"queue", "run"}, Order{Caller: c, Queue: &r}, streams)
	if err != nil {
		return nil, err
	}
	if child.Address == nil {
		return &QueueProcess{Process: child}, nil
	}
	return &QueueProcess{child, stored.Of(checkout).Log()}, nil
}

// A Child is this process, if [Caller.Detach] started it. It is the writer for
// all that is shown of the run.
type Child struct {
	Order
	io.Writer
	self *detach.Child
}

// Detached returns nil unless this process is a child. Call it once, before
// starting any other.
func Detached() (*Child, error) {
	self, err := detach.Self()
	if self == nil {
		return nil, err
	}
	child := &Child{Writer: self, self: self}
	return child, json.Unmarshal(self.Order, &child.Order)
}

// Leave lets go of the parent, once the run is under way. Output then goes to the run's log.
func (c *Child) Leave(run Run) error {
	return c.self.Leave(detach.Address{Root: run.Workspace.Root, Run: run.ID}, run.ConsoleLog())
}

// End tells the parent of a run that has ended. After Leave it does nothing.
func (c *Child) End(run Run) { c.self.End(detach.Address{Root: run.Workspace.Root, Run: run.ID}) }

// LeaveQueue is Leave for a queue.
func (c *Child) LeaveQueue() error {
	checkout, err := c.Caller.checkout()
	if err != nil {
		return err
	}
	return c.self.Leave(detach.Address{Root: checkout.Root}, stored.Of(checkout).Log())
}
