package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/pace"
)

// An Observer is shown the queue as it goes, from one goroutine.
type Observer interface {
	// Changed says that an entry has a new state.
	Changed(stored.Entry)
	// Notice is something that the user should know about an entry, or with no id about the queue.
	Notice(id, text string)
}

// A Driver takes a queue as far as it will go. The caller holds the driver's seat.
type Driver struct {
	Checkout *workspace.Workspace
	Jobs     int
	// Watch stays for entries and answers that are yet to come.
	Watch bool
	// Wait stays while an entry waits for an answer.
	Wait bool
	// Until may be zero.
	Until time.Time
	// Order returns what the process that works on an entry is told.
	Order    func(id string) any
	Observer Observer
	// Courier is nil unless pull requests are wanted.
	Courier *Courier
	// Tend, if set, runs beside the driver until its context ends. It acts through the store.
	Tend func(ctx context.Context, notice func(id, text string))

	store stored.Store
	// workers holds their lifelines, by entry.
	workers map[string]io.Closer
	news    chan news
	errands errands
	// crashes counts by entry the workers that died.
	crashes map[string]int
	shown   Changes
	// halt is why no more is started, once there is a reason. stopped is the stop that was passed on.
	halt    *eventloop.Ending
	stopped stored.Stop
}

const passInterval = 250 * time.Millisecond

// Run returns once nothing more can move, with what ended it early if anything
// did. Ending ctx interrupts the entries. No worker is left running.
func (d *Driver) Run(ctx context.Context) (*eventloop.Ending, error) {
	d.store, d.news = stored.Of(d.Checkout), make(chan news)
	d.workers, d.crashes = map[string]io.Closer{}, map[string]int{}
	d.errands = errands{back: make(chan error), last: time.Now()}
	d.errands.ctx, d.errands.recall = context.WithCancel(ctx)
	defer d.dismissAll()
	if d.Tend != nil {
		defer pace.Beside(ctx, d.tend)()
	}
	tick := time.NewTicker(passInterval)
	defer tick.Stop()
	for interrupt := ctx.Done(); ; {
		if ctx.Err() != nil && interrupt != nil {
			interrupt, d.halt = nil, Interrupted()
			d.passOn(stored.AtOnce, nil)
		}
		if more, err := d.pass(); err != nil || !more {
			return d.halt, err
		}
		select {
		case <-tick.C:
		case <-interrupt:
		case err := <-d.errands.back:
			if err := d.courierIsBack(err); err != nil {
				return d.halt, err
			}
		case n := <-d.news:
			if err := d.hear(n); err != nil {
				return d.halt, err
			}
		}
	}
}

func (d *Driver) tend(ctx context.Context) {
	d.Tend(ctx, func(id, text string) {
		select {
		case d.news <- news{id: id, line: text}:
		case <-ctx.Done():
		}
	})
}

// pass takes the next step for every entry, and reports whether there may be another.
func (d *Driver) pass() (more bool, _ error) {
	if !files.Exists(string(d.store.Driver())) {
		return false, fmt.Errorf("the queue's folder %s is gone; if the project has moved, use `ralph queue run` there", d.store)
	}
	var q *stored.Queue
	if err := Edit(d.Checkout, func(now *stored.Queue) error {
		q = now
		return nil
	}); err != nil {
		return false, err
	}
	d.shown.Show(q.Entries, d.Observer)
	if q.Stop != "" && d.stopped != stored.AtOnce {
		d.halt = Stopped()
		d.passOn(q.Stop, q.Entries)
	}
	if d.stopped != "" {
		return len(d.workers) > 0, nil
	}
	d.halt = cmp.Or(d.halt, Halt(q, d.Until, time.Now()))
	errand := d.sendCourier(q.Entries)
	if err := d.startWorkers(q.Entries); err != nil {
		return false, err
	}
	elsewhere := slices.ContainsFunc(q.Entries, func(e stored.Entry) bool {
		return e.State == stored.Running || d.Wait && e.State == stored.Waiting
	})
	return len(d.workers) > 0 || errand || d.halt == nil && (d.Watch || elsewhere), nil
}

// Changes remembers the states that have been shown. The first that it is given are no news.
type Changes map[string]stored.State

// Show tells of each entry whose state is another than last time.
func (shown *Changes) Show(entries []stored.Entry, o Observer) {
	now := make(Changes, len(entries))
	for _, e := range Standing(entries) {
		if now[e.ID] = e.State; *shown != nil && (*shown)[e.ID] != e.State {
			o.Changed(e)
		}
	}
	*shown = now
}

// startWorkers also gives one to a done entry whose copy a KILL has left.
func (d *Driver) startWorkers(entries []stored.Entry) (err error) {
	var untidy []string
	for i, e := range entries {
		switch busy := d.workers[e.ID] != nil; {
		case busy && e.State == stored.Queued:
			entries[i].State = stored.Running
		case d.Courier.holdsBack(e):
			entries[i].State = stored.Blocked
		case !busy && e.State == stored.Done && e.Copy && d.crashes[e.ID] < MostCrashes && !d.store.Worker(e.ID).Taken():
			untidy = append(untidy, e.ID)
		}
	}
	for _, id := range append(Ready(entries, d.Jobs, d.halt == nil), untidy...) {
		if d.workers[id], err = startWorker(id, d.Order(id), d.news); err != nil {
			delete(d.workers, id)
			return fmt.Errorf("cannot start a process for %s: %w", id, err)
		}
	}
	return nil
}

// passOn tells the workers of a stop. One that has no run yet reads it in the store.
func (d *Driver) passOn(stop stored.Stop, entries []stored.Entry) {
	if d.stopped == stop {
		return
	}
	if d.stopped = stop; stop == stored.AtOnce {
		for _, lifeline := range d.workers {
			lifeline.Close()
		}
		return
	}
	message := journal.Input{Stop: &eventloop.Stop{Ending: eventloop.Ending{Reason: eventloop.Interrupted, Detail: stoppedDetail}}}
	for _, e := range entries {
		if w, run := d.Checkout.ParallelRun(e.ID, e.Run); d.workers[e.ID] != nil && e.Run != "" && w.IsRunning(e.Run) {
			if err := run.Inbox().Send(message); err != nil {
				d.Observer.Notice(e.ID, err.Error())
			}
		}
	}
}

func (d *Driver) hear(n news) error {
	if !n.gone {
		if n.line != "" {
			d.Observer.Notice(n.id, n.line)
		}
		return nil
	}
	delete(d.workers, n.id)
	return d.store.Update(func(q *stored.Queue) error {
		switch e := q.Entry(n.id); {
		case e == nil || d.stopped != "":
		case n.err != nil:
			if d.crashes[e.ID]++; d.crashes[e.ID] >= MostCrashes && e.State != stored.Done {
				e.Seen = seenOf(d.Checkout, *e)
				Fail(e, fmt.Sprintf("its process died %d times, the last with %v", MostCrashes, n.err))
			}
		default:
			d.halt = cmp.Or(d.halt, QuotaHalt(*e))
		}
		return nil
	})
}

func (d *Driver) dismissAll() {
	d.passOn(stored.AtOnce, nil)
	for d.errands.recall(); len(d.workers) > 0 || d.errands.away; {
		select {
		case err := <-d.errands.back:
			_ = d.courierIsBack(err) // it was recalled
		case n := <-d.news:
			if n.gone {
				delete(d.workers, n.id)
			}
		}
	}
}

// ErrRunning says that another process is running the queue.
var ErrRunning = errors.New("the queue is running already; `ralph queue list` shows how far it is, and `ralph queue stop` ends it")
