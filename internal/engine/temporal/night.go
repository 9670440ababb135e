package temporal

import (
	"cmp"
	"slices"

	enums "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/workflow"

	"github.com/ralph/ralph/internal/engine/fleet"
	stored "github.com/ralph/ralph/internal/store/queue"
)

// runNight is the queue's workflow. It does for workers what queue.Driver does
// for processes, and lasts until nothing more can move.
func runNight(ctx workflow.Context, b *board) (fleet.Dawn, error) {
	if err := workflow.SetQueryHandler(ctx, permitQuery, func(t fleet.Trip) (fleet.Permit, error) { return b.permit(t), nil }); err != nil {
		return fleet.Dawn{}, err
	}
	n := &night{board: b, news: workflow.NewSelector(ctx)}
	listen(ctx, n.news, rosterSignal, b.take)
	listen(ctx, n.news, billSignal, b.charge)
	listen(ctx, n.news, reportSignal, b.hear)
	listen(ctx, n.news, wakeSignal, b.wake)
	listen(ctx, n.news, stopSignal, b.stop)
	n.news.AddReceive(ctx.Done(), func(workflow.ReceiveChannel, bool) {})
	for {
		for n.news.HasPending() && ctx.Err() == nil {
			n.news.Select(ctx)
		}
		if ctx.Err() != nil {
			return fleet.Dawn{}, ctx.Err()
		}
		switch more := n.pass(ctx); {
		case n.news.HasPending(): // it came during the pass, and would be lost
		case !more:
			return b.dawn(), nil
		case workflow.GetInfo(ctx).GetContinueAsNewSuggested():
			return fleet.Dawn{}, workflow.NewContinueAsNewError(ctx, nightName, b)
		default:
			n.setAlarm(ctx)
			n.news.Select(ctx)
		}
	}
}

// A night is the part of that workflow which ends with each of its runs.
type night struct {
	*board
	news workflow.Selector
	// alarms holds the times, in Unix nanoseconds, for which a timer has been set.
	alarms []int64
}

func listen[T any](ctx workflow.Context, news workflow.Selector, signal string, take func(T)) {
	news.AddReceive(workflow.GetSignalChannel(ctx, signal), func(c workflow.ReceiveChannel, _ bool) {
		var value T
		if c.ReceiveAsync(&value) {
			take(value)
		}
	})
}

func (n *night) setAlarm(ctx workflow.Context) {
	if at := n.Until.UnixNano(); n.Halt == nil && !n.Until.IsZero() && !slices.Contains(n.alarms, at) {
		n.alarms = append(n.alarms, at)
		n.news.AddFuture(workflow.NewTimer(ctx, n.Until.Sub(workflow.Now(ctx))), func(workflow.Future) {})
	}
}

// pass takes the next step for every entry, and reports whether there may be another.
func (n *night) pass(ctx workflow.Context) (more bool) {
	n.Halt = cmp.Or(n.Halt, n.halt(workflow.Now(ctx)))
	for _, t := range n.Dropped {
		_ = command(ctx, t, endNow) // it may have ended by itself
	}
	n.Dropped = nil
	for _, s := range n.Seats {
		if o := n.orderFor(s); o != "" {
			n.send(ctx, s, o)
		}
	}
	for ready := n.ready(); len(ready) > 0; ready = n.ready() {
		for _, s := range ready {
			n.start(ctx, s)
		}
	}
	return slices.ContainsFunc(n.Seats, (*seat).open) || n.Watch && n.Halt == nil
}

func (n *night) start(ctx workflow.Context, s *seat) {
	if s.State, s.Begun, s.Woken = stored.Running, true, false; s.Started {
		n.send(ctx, s, goOn)
		return
	}
	t := n.tripOf(s)
	// An entry outlives the run of the night that started it, and so reports by signal.
	child := workflow.ExecuteChildWorkflow(workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{
		WorkflowID: entryID(t), ParentClosePolicy: enums.PARENT_CLOSE_POLICY_ABANDON, WorkflowTaskTimeout: taskTimeout,
	}), entryName, &journey{Stretch: fleet.Stretch{Trip: t}})
	if s.Started = true; child.GetChildWorkflowExecution().Get(ctx, nil) != nil {
		s.lose()
	}
}

func (n *night) send(ctx workflow.Context, s *seat, o order) {
	if s.Told, s.Nudge = o, false; command(ctx, n.tripOf(s), o) != nil {
		s.lose()
	}
}

func command(ctx workflow.Context, t fleet.Trip, o order) error {
	return workflow.SignalExternalWorkflow(ctx, entryID(t), "", orderSignal, o).Get(ctx, nil)
}
