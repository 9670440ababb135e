package temporal

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"time"

	enums "go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"

	"github.com/ralph/ralph/internal/engine/fleet"
	"github.com/ralph/ralph/internal/engine/queue"
)

// ServeLink makes the calls of a [fleet.Link]. None of them needs a worker.
func ServeLink(ctx context.Context, calls io.Reader, replies io.Writer) error {
	return fleet.ServeLink(calls, replies, (&link{ctx: ctx}).answer)
}

type link struct {
	ctx               context.Context
	client            client.Client
	server, namespace string
}

func (l *link) answer(c fleet.Call) (r fleet.Reply, err error) {
	ctx, cancel := context.WithTimeout(l.ctx, time.Minute)
	defer cancel()
	if err := l.connect(ctx, c); err != nil {
		return r, err
	}
	switch id := nightID(c.Night); {
	case c.Census:
		r.Namespace = l.namespace
		r.Workers, err = l.census(ctx, c.Depot)
		return r, err
	case c.Roster != nil:
		err = l.submit(ctx, c)
	case c.Wake != "":
		err = l.client.SignalWorkflow(ctx, id, "", wakeSignal, c.Wake)
	case c.Stop != "":
		err = l.client.SignalWorkflow(ctx, id, "", stopSignal, c.Stop)
	case c.Abort:
		err = l.client.TerminateWorkflow(ctx, id, "", "ralph has taken the queue back")
	default:
		if r.Dawn, err = l.dawn(ctx, id); r.Dawn == nil && err == nil {
			r.Snags, err = l.inspect(ctx, c.Inspect)
		}
		return r, err
	}
	if _, over := errors.AsType[*serviceerror.WorkflowExecutionAlreadyStarted](err); over || isGone(err) {
		return r, nil // the next look finds that the night has ended
	}
	return r, err
}

func (l *link) connect(ctx context.Context, c fleet.Call) (err error) {
	if l.client != nil && (c.Server != l.server || c.Namespace != "" && c.Namespace != l.namespace) {
		l.client.Close()
		l.client = nil
	}
	if l.client == nil {
		l.server = c.Server
		l.client, l.namespace, err = dial(ctx, c.Server, c.Namespace, slog.New(slog.DiscardHandler))
	}
	return err
}

// submit may be repeated: a night begins only once.
func (l *link) submit(ctx context.Context, c fleet.Call) error {
	_, err := l.client.SignalWithStartWorkflow(ctx, nightID(c.Night), rosterSignal, c.Roster, startOptions(c.Night, c.Depot), nightName, &board{Night: c.Night})
	return err
}

func startOptions(n fleet.Night, depot string) client.StartWorkflowOptions {
	return client.StartWorkflowOptions{
		ID: nightID(n), TaskQueue: taskQueue(depot), WorkflowTaskTimeout: taskTimeout, WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE,
	}
}

// dawn returns nil while the night lasts.
func (l *link) dawn(ctx context.Context, id string) (*fleet.Dawn, error) {
	d := &fleet.Dawn{}
	found, err := l.client.DescribeWorkflow(ctx, id, "")
	if isGone(err) {
		return d, nil // Temporal keeps a history only for so long
	} else if err != nil {
		return nil, err
	}
	switch found.Status {
	case enums.WORKFLOW_EXECUTION_STATUS_RUNNING, enums.WORKFLOW_EXECUTION_STATUS_CONTINUED_AS_NEW:
		return nil, nil
	case enums.WORKFLOW_EXECUTION_STATUS_COMPLETED:
		return d, l.client.GetWorkflow(ctx, id, "").Get(ctx, d)
	}
	d.Halt = queue.Stopped()
	return d, nil
}

// census goes by the workflows' pollers, since a worker that is full polls for no activity.
func (l *link) census(ctx context.Context, depot string) (workers int, _ error) {
	const longestPoll = 90 * time.Second
	found, err := l.client.DescribeTaskQueue(ctx, taskQueue(depot), enums.TASK_QUEUE_TYPE_WORKFLOW)
	for _, poller := range found.GetPollers() {
		if time.Since(poller.GetLastAccessTime().AsTime()) < longestPoll {
			workers++
		}
	}
	return workers, err
}
