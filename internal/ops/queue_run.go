package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/depot"
	"github.com/ralph/ralph/internal/engine/jobenv"
	"github.com/ralph/ralph/internal/engine/queue"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
)

// A QueueRequest asks for the queue to be worked through.
type QueueRequest struct {
	// Jobs is how many entries run at a time. 0 is 1.
	Jobs int `json:"jobs,omitempty"`
	// Watch stays for entries and answers that are yet to come.
	Watch bool `json:"watch,omitempty"`
	// Wait stays while an entry waits for an answer.
	Wait bool `json:"wait,omitempty"`
	// PR opens a pull request for each entry that is done.
	PR bool `json:"pr,omitempty"`
	Night
	// MaxCostUSD caps all the entries together, and 0 lifts the cap. The queue
	// keeps it until they are all done.
	MaxCostUSD *float64 `json:"max_cost_usd,omitempty"`
	// Temporal, if set, is the HOST:PORT through which workers get the entries. Their state
	// goes through the git repository at StateRemote, and Jobs 0 is as many as they take.
	Temporal    string `json:"temporal,omitempty"`
	StateRemote string `json:"state_remote,omitempty"`
}

// A QueueObserver is shown the queue as it goes.
type QueueObserver interface {
	queue.Observer
	// Began comes first, once nothing stands in the way.
	Began(Queue)
}

// A QueueOutcome is how the queue stands when its process ends.
type QueueOutcome struct {
	Queue
	// Halt is what ended it early, or nil.
	Halt     *eventloop.Ending
	ExitCode int
	// PR reports that pull requests were wanted.
	PR bool
	// Abroad reports that the workers still have the queue.
	Abroad bool
}

// mostJobs is far more than a machine or a subscription can serve.
const mostJobs = 64

func (r QueueRequest) check(q *stored.Queue) error {
	switch limit := r.maxCost(q); {
	case r.Temporal != "" && r.StateRemote == "":
		return errors.New("--temporal needs --state-remote URL: a git repository that all workers can push to, and that is as private as your code")
	case r.Temporal == "" && r.StateRemote != "":
		return errors.New("--state-remote is for workers, so it needs --temporal HOST:PORT")
	case r.Temporal == "" && q.Abroad():
		return fmt.Errorf("workers have the queue; `ralph queue run --temporal %s --state-remote %s` follows them, and `ralph queue stop` brings it back", q.Fleet.Server, q.Fleet.Remote)
	case q.Abroad() && q.Stop != "":
		return errors.New("the workers are stopping; run the queue again after `ralph wait`, or after `ralph queue stop --now`")
	case r.Jobs < 0 || r.Jobs > mostJobs && r.Temporal == "":
		return fmt.Errorf("--jobs takes a number from 1 to %d, not %d", mostJobs, r.Jobs)
	case limit < 0 || math.IsNaN(limit) || math.IsInf(limit, 0):
		return fmt.Errorf("--max-cost takes a number of dollars, not %g", limit)
	case r.Watch && limit == 0 && r.Until.IsZero():
		return errors.New("--watch never ends by itself, so it needs --max-cost or --until")
	}
	return Request{Night: r.Night}.check()
}

func (r QueueRequest) maxCost(q *stored.Queue) float64 { return *cmp.Or(r.MaxCostUSD, &q.MaxCostUSD) }

func (r QueueRequest) reserve() float64 { return *cmp.Or(r.Reserve, new(0.0)) }

func (r QueueRequest) terms() stored.Terms {
	return stored.Terms{Jobs: r.Jobs, Until: r.Until, Reserve: r.reserve(), Watch: r.Watch, PR: r.PR}
}

// joining keeps those of a night's terms that the request does not give, so that merely following it lifts no limit.
func (r QueueRequest) joining(night stored.Terms) QueueRequest {
	r.Jobs, r.Until, r.Reserve = cmp.Or(r.Jobs, night.Jobs), cmp.Or(r.Until, night.Until), cmp.Or(r.Reserve, &night.Reserve)
	r.Watch, r.PR = r.Watch || night.Watch, r.PR || night.PR
	return r
}

// RunQueue works through the queue, with a process for each entry, until nothing
// more can move. Ending ctx interrupts it. The same request then goes on, as it
// does after a KILL.
func (c Caller) RunQueue(ctx context.Context, r QueueRequest, o QueueObserver) (QueueOutcome, error) {
	checkout, err := c.checkoutTo("run the queue")
	if err != nil {
		return QueueOutcome{}, err
	}
	jobenv.WithholdTokens()
	if r.StateRemote != "" {
		remote, err := depot.ParseAddress(r.StateRemote, c.Dir)
		if r.StateRemote = string(remote); err != nil {
			return QueueOutcome{}, fmt.Errorf("--state-remote: %w", err)
		}
	}
	envoy := c.envoy(checkout, o.Notice)
	defer envoy.close()
	// The workers may have finished since anybody looked.
	if err := envoy.sync(ctx); err != nil {
		return QueueOutcome{}, fmt.Errorf("%w\nWorkers have the queue. Try again, or bring it back with `ralph queue stop --now`", err)
	}
	leave, q, err := openQueue(checkout, r)
	if err != nil {
		return QueueOutcome{}, err
	}
	defer leave()
	if typed := r.terms(); q.Abroad() {
		if r = r.joining(q.Fleet.Terms); r.terms() != typed {
			o.Notice("", "the workers keep the flags that they were given before; to drop one, first `ralph queue stop`")
		}
	}
	courier, tender, err := c.forgeFor(ctx, checkout, q, r, o.Notice)
	if err != nil {
		return QueueOutcome{}, err
	}
	c.forewarn(checkout, q, r, o.Notice)
	warnOfUnpushed(checkout, r, o.Notice)
	if r.Temporal != "" && (r.Watch || q.Abroad() || slices.ContainsFunc(q.Entries, mayLeave)) {
		return envoy.run(ctx, r, o, courier, tender)
	}
	o.Began(queueOf(q, true))
	driver := queue.Driver{
		Checkout: checkout, Jobs: max(1, r.Jobs), Watch: r.Watch, Wait: r.Wait, Until: r.Until, Observer: o, Courier: courier,
		Order: func(id string) any { return workOrder{c, id, r} },
	}
	if tender != nil {
		driver.Tend = tender.Run
	}
	halt, err := driver.Run(ctx)
	if err != nil {
		return QueueOutcome{}, err
	}
	return closeQueue(checkout, halt, courier)
}

// openQueue takes the driver's seat.
func openQueue(checkout *workspace.Workspace, r QueueRequest) (leave func(), q *stored.Queue, err error) {
	store := stored.Of(checkout)
	if q, err = store.Read(); err != nil {
		return nil, nil, err
	}
	if checkout.Repo == nil {
		return nil, nil, errors.New("the queue needs a git repository; run it in the project that has the entries")
	}
	if err := r.check(q); err != nil {
		return nil, nil, err
	}
	// Under the store's lock, a stop that sees the seat taken comes after this.
	err = queue.Edit(checkout, func(now *stored.Queue) (err error) {
		if leave, err = store.Driver().Take(); errors.Is(err, stored.ErrTaken) {
			return queue.ErrRunning
		}
		q, now.Stop, now.MaxCostUSD = now, "", r.maxCost(now)
		now.Began, now.Ended = time.Now().UTC(), ""
		return err
	})
	if err != nil && leave != nil {
		leave()
	}
	return leave, q, err
}

func closeQueue(checkout *workspace.Workspace, halt *eventloop.Ending, courier *queue.Courier) (outcome QueueOutcome, err error) {
	err = queue.Edit(checkout, func(q *stored.Queue) error {
		outcome = endQueue(q, halt, courier)
		return nil
	})
	return outcome, err
}

func endQueue(q *stored.Queue, halt *eventloop.Ending, courier *queue.Courier) QueueOutcome {
	if q.Ended = queue.Outcome(queue.Standing(q.Entries), halt); q.Ended == eventloop.Completed && slices.ContainsFunc(q.Entries, courier.Owes) {
		q.Ended = eventloop.Failed
	}
	outcome := QueueOutcome{Queue: queueOf(q, false), Halt: halt, ExitCode: q.Ended.ExitCode(), PR: courier != nil && courier.Opens}
	if q.Stop = ""; outcome.ExitCode == 0 {
		q.MaxCostUSD, q.RemovedUSD = 0, 0
	}
	return outcome
}
