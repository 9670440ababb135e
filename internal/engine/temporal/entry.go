package temporal

import (
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/ralph/ralph/internal/engine/fleet"
	"github.com/ralph/ralph/internal/engine/queue"
	stored "github.com/ralph/ralph/internal/store/queue"
)

const (
	// heartbeatTimeout is how long a worker may be silent before its entry goes to another.
	heartbeatTimeout = 15 * time.Second
	// taskTimeout is how long one that is frozen can hold up a workflow.
	taskTimeout = 5 * time.Second
	// A run has limits of its own, but Temporal wants one.
	longestStretch = 30 * 24 * time.Hour
	// forgePatience is how long a pull request is tried for. After that it is left to `ralph queue run --pr`.
	forgePatience = time.Hour
	// longestPause is the most that lies between two offers of a resting entry.
	longestPause = 2 * time.Minute
)

// A journey is all that an entry's workflow knows. It is handed from each run of that workflow to the next.
type journey struct {
	// Stretch is the last that was asked for.
	Stretch fleet.Stretch `json:"stretch"`
	Crashes int           `json:"crashes,omitempty"`
	Pause   time.Duration `json:"pause,omitempty"`

	// These are the orders that have come.
	mayGoOn, nudged, ended bool
}

// runEntry is an entry's workflow. Between its stretches it holds no worker.
func runEntry(ctx workflow.Context, j *journey) error {
	working, interrupt := workflow.WithCancel(ctx)
	orders := workflow.GetSignalChannel(ctx, orderSignal)
	workflow.Go(ctx, func(ctx workflow.Context) {
		for o := order(""); orders.Receive(ctx, &o); {
			j.mayGoOn, j.nudged, j.ended = j.mayGoOn || o == goOn, j.nudged || o == nudge, j.ended || o == end || o == endNow
			if o == endNow {
				interrupt()
			}
		}
	})
	for {
		last, over := j.leg(working)
		if over || j.ended || ctx.Err() != nil {
			last.Over = true
			return j.report(ctx, last)
		}
		if workflow.GetInfo(ctx).GetContinueAsNewSuggested() && orders.Len() == 0 {
			return workflow.NewContinueAsNewError(ctx, entryName, j)
		}
	}
}

// leg takes one stretch, and any wait that follows it.
func (j *journey) leg(ctx workflow.Context) (last report, over bool) {
	task := fleet.Work
	if j.nudged = false; j.Crashes >= queue.MostCrashes {
		task = fleet.GiveUp
	}
	r, err := j.stretch(ctx, task)
	switch last.State = stored.Queued; {
	case err != nil, r.Halted:
		return last, true
	case r.Crashed:
		j.Crashes++
		return report{State: stored.Failed}, task == fleet.GiveUp
	case r.Declined, r.Rest != nil:
		j.rest(ctx, r.Rest)
		return last, false
	}
	j.Stretch.Rests, last = nil, report{State: r.State, Ending: r.Ending}
	switch {
	case r.State == stored.Waiting:
		return last, j.awaitPerson(ctx) != nil
	case r.Undelivered:
		_, _ = j.stretch(ctx, fleet.Deliver) // the entry says what has become of it
	}
	return last, r.State != stored.Queued || queue.QuotaHalt(stored.Entry{State: r.State, Ending: r.Ending}) != nil
}

// stretch is tried until some worker has seen it through. Attempts are no measure of work, so they have no limit.
func (j *journey) stretch(ctx workflow.Context, task fleet.Task) (r fleet.Result, err error) {
	options := workflow.ActivityOptions{
		StartToCloseTimeout: longestStretch, HeartbeatTimeout: heartbeatTimeout, WaitForCancellation: true,
		RetryPolicy: &temporal.RetryPolicy{InitialInterval: time.Second, BackoffCoefficient: 1.5, MaximumInterval: 30 * time.Second},
	}
	if task == fleet.Deliver {
		options.ScheduleToCloseTimeout = forgePatience
	}
	j.Stretch.Task = task
	j.Stretch.Number++
	err = workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, options), stretchName, j.Stretch).Get(ctx, &r)
	return r, err
}

func (j *journey) awaitPerson(ctx workflow.Context) error {
	if err := j.report(ctx, report{State: stored.Waiting}); err != nil {
		return err
	}
	err := workflow.Await(ctx, func() bool { return j.mayGoOn || j.ended })
	j.mayGoOn = false
	return err
}

// rest waits for a provider. A quota is one login's, so meanwhile the entry is
// offered to the others, less and less often. Met is nil if an offer was declined.
func (j *journey) rest(ctx workflow.Context, met *fleet.Rest) {
	now, rests := workflow.Now(ctx), &j.Stretch.Rests
	if j.Pause = min(2*j.Pause, longestPause); met != nil {
		*rests = append(slices.DeleteFunc(*rests, func(r fleet.Rest) bool { return r.Login == met.Login || !r.Until.After(now) }), *met)
		j.Pause = time.Second
	}
	pause := j.Pause
	for _, r := range *rests {
		if left := r.Until.Sub(now); left > 0 && (r.Login == "" || left < pause) {
			pause = left
		}
	}
	_, _ = workflow.AwaitWithTimeout(ctx, pause, func() bool { return j.nudged || j.ended }) // the next leg sees a cancellation
	if j.nudged {
		// The mail may be a retry or a stop, which any worker can take.
		for i := range *rests {
			(*rests)[i].Until = now
		}
	}
}

// report fails only if the night has been ended by force.
func (j *journey) report(ctx workflow.Context, r report) error {
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	r.Trip = j.Stretch.Trip
	return workflow.SignalExternalWorkflow(ctx, nightID(r.Trip.Night), "", reportSignal, r).Get(ctx, nil)
}
