package temporal

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v4"
	enums "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/depot"
	"github.com/ralph/ralph/internal/engine/fleet"
	"github.com/ralph/ralph/internal/engine/queue"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/sys/pace"
)

// An attempt is one worker's go at a stretch. It is its child's way to the night.
type attempt struct {
	*Worker
	trip fleet.Trip
	log  *slog.Logger
	// going ends when the attempt is to start no further turn.
	going context.Context
	// cutOff says that the child waits for the state remote.
	cutOff *atomic.Bool
}

// Errors go into the history, so errBusy and broken say nothing of the project.
var errBusy = temporal.NewApplicationErrorWithOptions("the worker has no room", "busy", temporal.ApplicationErrorOptions{
	NextRetryDelay: time.Second, Category: temporal.ApplicationErrorCategoryBenign,
})

const brokenType = "broken"

func (w *Worker) broken() error {
	return temporal.NewApplicationError("the worker could not go on; see its log", brokenType, w.host)
}

// stretch is the activity.
func (w *Worker) stretch(ctx context.Context, remote depot.Address, s fleet.Stretch) (fleet.Result, error) {
	if slices.ContainsFunc(s.Rests, func(r fleet.Rest) bool { return r.Login == w.login && time.Now().Before(r.Until) }) {
		return fleet.Result{Declined: true}, nil
	}
	ctx, cancel := endingWith(ctx, w.interrupted)
	defer cancel()
	cutOff := new(atomic.Bool)
	go w.heartbeat(ctx, cutOff)
	if !w.enter(ctx) {
		return fleet.Result{}, errBusy
	}
	defer w.leave()
	going, stop := endingWith(ctx, w.draining)
	defer stop()
	n := int(activity.GetInfo(ctx).Attempt)
	a := attempt{w, s.Trip, w.Log.With("entry", s.Trip.Entry, "stretch", s.Number, "attempt", n), going, cutOff}
	permit := a.Permit()
	if going.Err() != nil {
		return fleet.Result{}, cmp.Or(ctx.Err(), errBusy)
	} else if permit.Halt != nil && !permit.Unpaid && (s.Task == fleet.Work || permit.Halt.Reason == eventloop.Interrupted) {
		return fleet.Result{Halted: true}, nil
	}
	if s.Task == fleet.Work && !w.health.fit(time.Now()) {
		// It stays in its place for a while, or it would be offered the entries without end.
		pace.Sleep(going, taskTimeout)
		return fleet.Result{}, cmp.Or(ctx.Err(), errBusy)
	}
	a.log.Info("began", "task", s.Task)
	r, err := fleet.RunChild(ctx, w.ralph, fleet.Assignment{
		Stretch: s, Attempt: n, Terms: permit.Terms, Remote: string(remote), Allowed: w.Remotes,
		Cache: w.cache, Host: w.host, Login: w.login, Version: w.Version,
	}, a)
	if err != nil {
		a.log.Warn(err.Error())
		return r, cmp.Or(ctx.Err(), w.broken())
	}
	a.log.Info("ended", "state", r.State)
	if s.Task == fleet.Work && r.State != "" {
		if pause := w.health.note(r, time.Now()); pause > 0 {
			a.log.Warn("entries keep failing here before an agent can work, so none is taken for a while. "+
				"`ralph queue list` in their project says why; mend that, and restart this worker", "pause", pause)
		}
	}
	return r, nil
}

func endingWith(ctx, other context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	calm := context.AfterFunc(other, cancel)
	return ctx, func() {
		calm()
		cancel()
	}
}

// heartbeat leaves the pace to the SDK, which ends ctx when one fails. It names the host while that is cut off.
func (w *Worker) heartbeat(ctx context.Context, cutOff *atomic.Bool) {
	for ctx.Err() == nil {
		host := ""
		if cutOff.Load() {
			host = w.host
		}
		activity.RecordHeartbeat(ctx, host)
		pace.Sleep(ctx, time.Second)
	}
}

func (a attempt) Notice(text string) { a.log.Info(text) }

func (a attempt) CutOff(is bool) { a.cutOff.Store(is) }

// Charge outlasts the attempt, since a turn that is lost has been paid for all the same.
func (a attempt) Charge(spent fleet.Bill) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	if err := persist(ctx, func(ctx context.Context) error {
		return a.client.SignalWorkflow(ctx, nightID(a.trip.Night), "", billSignal, bill{a.trip, spent})
	}); err != nil && !isGone(err) {
		a.log.Warn("the cost could not be told: " + err.Error())
	}
}

// Permit is a query, which Temporal answers only after the signals that came before it.
func (a attempt) Permit() (p fleet.Permit) {
	err := persist(a.going, func(ctx context.Context) error {
		reply, err := a.client.QueryWorkflowWithOptions(ctx, &client.QueryWorkflowWithOptionsRequest{
			WorkflowID: nightID(a.trip.Night), QueryType: permitQuery, Args: []any{a.trip},
			QueryRejectCondition: enums.QUERY_REJECT_CONDITION_NOT_OPEN,
		})
		switch {
		case err != nil:
			return err
		case reply.QueryRejected == nil:
			return reply.QueryResult.Get(&p)
		case reply.QueryRejected.GetStatus() == enums.WORKFLOW_EXECUTION_STATUS_CONTINUED_AS_NEW:
			return errors.New("the night is between two runs")
		}
		p.Halt = recalled()
		return nil
	})
	switch {
	case a.going.Err() != nil:
		p.Halt = &eventloop.Ending{Reason: eventloop.Interrupted, Detail: "its worker was stopped"}
	case err != nil:
		p.Halt = recalled()
	}
	p.Halt = cmp.Or(p.Halt, queue.Halt(&stored.Queue{}, p.Until, time.Now()))
	return p
}

// persist calls until ctx ends, or the workflow is gone. A call that a frozen worker has taken never returns.
func persist(ctx context.Context, call func(context.Context) error) error {
	return backoff.Retry(func() error {
		ctx, cancel := context.WithTimeout(ctx, 2*taskTimeout)
		defer cancel()
		err := call(ctx)
		if isGone(err) {
			return backoff.Permanent(err)
		}
		return err
	}, backoff.WithContext(backoff.NewConstantBackOff(time.Second/2), ctx))
}
