package ops

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/queue"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/pace"
)

// An Awaitable is a run, an entry of the queue, or the whole queue.
type Awaitable interface {
	// Wait returns once nothing works on it, or with ctx's error.
	Wait(ctx context.Context) (Ended, error)
}

// FindAwaitable takes an entry by its id, and any other name as [Caller.Find] does. With none,
// it takes the queue if that was started after the last run ended. A job gets
// only runs, since the queue may be waiting for the job.
func (c Caller) FindAwaitable(id string) (Awaitable, error) {
	run, err := c.Find(id)
	checkout, elsewhere := c.checkout()
	if elsewhere != nil || c.recognised().Job.Run != "" {
		return run, err
	}
	q, unreadable := stored.Of(checkout).Read()
	switch {
	case unreadable != nil:
	case q.Entry(id) != nil:
		return awaitedEntry{c, id}, nil
	case id == "" && !q.Began.IsZero() && (err != nil || run.endedBefore(q.Began)):
		return awaitedQueue{checkout}, nil
	}
	return run, err
}

// endedBefore is false in a copy, whose own run is meant there.
func (r Run) endedBefore(moment time.Time) bool {
	info, err := os.Stat(r.Journal())
	return err == nil && info.ModTime().Before(moment) && !r.Live() && r.Workspace.Parallel == nil
}

type awaitedQueue struct{ checkout *workspace.Workspace }

func (a awaitedQueue) Wait(ctx context.Context) (Ended, error) {
	var q *stored.Queue
	var unreadable error
	if err := await(ctx, func() bool {
		store := stored.Of(a.checkout)
		if store.Driver().Taken() {
			return false
		}
		q, unreadable = queue.Read(a.checkout)
		return unreadable != nil || !isLive(store, q)
	}); err != nil || unreadable != nil {
		return Ended{}, cmp.Or(err, unreadable)
	}
	if q.Abroad() {
		q.Ended = eventloop.Waiting
	}
	all := len(q.Entries)
	done := len(slices.DeleteFunc(q.Entries, func(e stored.Entry) bool { return e.State != stored.Done }))
	detail := fmt.Sprintf("the queue has done %d of %d", done, all)
	return Ended{eventloop.Ending{Reason: cmp.Or(q.Ended, eventloop.Crashed), Detail: detail}, "ralph queue list"}, nil
}

type awaitedEntry struct {
	caller Caller
	id     string
}

// Wait outlasts the entry's run, since its branch is proved and delivered after that.
func (a awaitedEntry) Wait(ctx context.Context) (Ended, error) {
	const interval = 200 * time.Millisecond
	for {
		q, err := a.caller.Queue()
		if err != nil {
			return Ended{}, err
		}
		at := slices.IndexFunc(q.Entries, func(e Entry) bool { return e.ID == a.id })
		if at < 0 {
			return Ended{}, fmt.Errorf("the entry %s has been removed", a.id)
		}
		if e := q.Entries[at]; e.State != stored.Running && (!q.Live || e.State != stored.Queued && !awaitsDelivery(e.Entry)) {
			return Ended{endingOf(e.Entry), cmp.Or(e.Next, "ralph queue show "+e.ID)}, nil
		}
		if !pace.Sleep(ctx, interval) {
			return Ended{}, ctx.Err()
		}
	}
}

func awaitsDelivery(e stored.Entry) bool { return queue.Undelivered(e) && e.Pull.Trouble == "" }

// endingOf is its run's, unless the queue has found fault with what that completed.
func endingOf(e stored.Entry) eventloop.Ending {
	reason := queue.Outcome([]stored.Entry{e}, nil)
	if e.Ending != "" && (e.State == stored.Queued || e.Ending.ExitCode() != 0) {
		reason = e.Ending
	}
	return eventloop.Ending{Reason: reason, Detail: cmp.Or(e.Reason, "it is queued, and the queue is not running")}
}
