package ops

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/depot"
	"github.com/ralph/ralph/internal/engine/fleet"
	"github.com/ralph/ralph/internal/engine/queue"
	"github.com/ralph/ralph/internal/engine/tend"
	stored "github.com/ralph/ralph/internal/store/queue"
)

// run submits the queue, or joins its night, and shows it until nothing more can move.
// Ending ctx ends only that: the workers go on. The caller holds the driver's seat.
func (v *envoy) run(ctx context.Context, r QueueRequest, o QueueObserver, courier *queue.Courier, tender *tend.Tender) (QueueOutcome, error) {
	var showing sync.Mutex
	v.notice = func(id, text string) {
		showing.Lock()
		defer showing.Unlock()
		o.Notice(id, text)
	}
	q, err := v.submit(ctx, r)
	if err != nil {
		return QueueOutcome{}, err
	}
	o.Began(queueOf(q, true))
	if tender != nil {
		defer beside(ctx, func(ctx context.Context) { tender.Run(ctx, v.notice) })()
	}
	var shown queue.Changes
	heeded := time.Now()
	for warn := v.warner(); ; warn(ctx, v.sync(ctx)) {
		if q, err = readQueue(v.checkout); err != nil {
			return QueueOutcome{}, err
		}
		showing.Lock()
		shown.Show(q.Entries, o)
		showing.Unlock()
		switch halt := haltOf(q); {
		case !q.Abroad() && (halt != nil || ctx.Err() != nil || len(queue.Ready(q.Entries, 1, true)) == 0):
			return closeQueue(v.checkout, halt, courier)
		case !q.Abroad(): // an entry came just as the night ended
			warn(ctx, v.beginNight(ctx, *q.Fleet))
		case ctx.Err() != nil:
			return QueueOutcome{Queue: queueOf(q, true), ExitCode: eventloop.Interrupted.ExitCode(), PR: r.PR, Abroad: true}, nil
		case halt != nil && !slices.ContainsFunc(q.Entries, stored.Entry.AtWork):
			warn(ctx, v.abortAfter(ctx, q.Fleet, heeded))
		case halt == nil && !r.Watch && !r.Wait && queue.Idle(q.Entries):
			return QueueOutcome{Queue: queueOf(q, false), ExitCode: queue.Outcome(queue.Standing(q.Entries), nil).ExitCode(), PR: r.PR, Abroad: true}, nil
		default:
			heeded = time.Now()
		}
		pause(ctx, syncInterval)
	}
}

// haltOf prefers the queue's own account of a limit, which has the figures as they now are.
func haltOf(q *stored.Queue) *eventloop.Ending {
	if q.Stop != "" {
		return queue.Stopped()
	}
	return cmp.Or(queue.Halt(q, q.Fleet.Terms.Until, time.Now()), q.Fleet.Halt)
}

// submit checks the server and the remote while the user is awake.
func (v *envoy) submit(ctx context.Context, r QueueRequest) (*stored.Queue, error) {
	remote := depot.Address(r.StateRemote)
	q, err := v.store.Read()
	if err != nil {
		return nil, err
	}
	f := *cmp.Or(q.Fleet, &stored.Fleet{ID: strings.ToLower(rand.Text()[:12])})
	known := f.Remote != "" && depot.Address(f.Remote).Key() == remote.Key()
	if f.Open && (!known || f.Server != r.Temporal) {
		return nil, fmt.Errorf("the queue is with --temporal %s --state-remote %s; name those, or first bring it back with `ralph queue stop --now`", f.Server, f.Remote)
	} else if !f.Open {
		f.Namespace = ""
	}
	f.Server, f.Remote = r.Temporal, string(remote)
	f.Terms = stored.Terms{Jobs: r.Jobs, Until: r.Until, Reserve: r.reserve(), Watch: r.Watch, PR: r.PR}
	census, err := v.call(ctx, &f, fleet.Call{Census: true})
	if err != nil {
		return nil, err
	}
	if !known {
		v.notice("", fmt.Sprintf("%s will hold the project's history up to each entry's base, the specs and settings, and every run's "+
			"prompts, output and uncommitted files, under refs/ralph/queues/. Whoever can read it can read those.", remote))
	}
	if f.Namespace = census.Namespace; census.Workers == 0 {
		v.notice("", fmt.Sprintf("no worker takes work for this remote in the namespace %s, so the entries wait for one: ralph-worker --temporal %s --allow-remote %s", f.Namespace, f.Server, remote))
	}
	if err := v.beginNight(ctx, f); err != nil {
		return nil, err
	}
	if q, err = readQueue(v.checkout); err != nil {
		return nil, err
	}
	return q, v.sync(ctx)
}

// beginNight stores where the queue goes, and on what terms. Under a night that is open, only those change.
func (v *envoy) beginNight(ctx context.Context, f stored.Fleet) error {
	return v.seated(ctx, func(q *stored.Queue) error {
		if q.Abroad() {
			return v.editFleet(func(now *stored.Fleet) { now.Terms = f.Terms })
		}
		if _, err := v.depot(&f).FetchAll(ctx); err != nil {
			return err
		}
		if q.Fleet != nil {
			f.Nights, f.Trips = q.Fleet.Nights, q.Fleet.Trips
		}
		f.Nights, f.Open, f.Halt, f.Told, f.Stop = f.Nights+1, true, nil, "", ""
		return v.store.Update(func(q *stored.Queue) error {
			q.Fleet = &f
			return nil
		})
	})
}

// warner tells of trouble once, until it has passed.
func (v *envoy) warner() func(context.Context, error) {
	troubled := false
	return func(ctx context.Context, err error) {
		if err != nil && !troubled && ctx.Err() == nil {
			v.notice("", "out of touch with the workers, so what is shown may be old, and what is sent waits here: "+err.Error())
		}
		troubled = err != nil
	}
}

// beside does something on another goroutine, until stop ends its context.
func beside(ctx context.Context, do func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var doing sync.WaitGroup
	doing.Go(func() { do(ctx) })
	return func() {
		cancel()
		doing.Wait()
	}
}

// KeepInTouch lets the caller's operations see and steer the entries that workers
// have, until part is called. For a queue that has had none it does nothing.
func (c Caller) KeepInTouch(ctx context.Context, warning func(string)) (part func()) {
	const patience, interval = 30 * time.Second, 2 * time.Second
	if c.Job.Run != "" || c.IsAgent() {
		return func() {}
	}
	checkout, err := c.checkout()
	if err != nil {
		return func() {}
	}
	v := c.envoy(checkout, func(_, text string) { warning(text) })
	warn := v.warner()
	briefly := func(ctx context.Context) {
		limited, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		warn(ctx, v.sync(limited))
	}
	briefly(ctx)
	stop := beside(ctx, func(ctx context.Context) {
		for pause(ctx, interval); ctx.Err() == nil; pause(ctx, interval) {
			warn(ctx, v.sync(ctx))
		}
	})
	return func() {
		defer v.close()
		if stop(); v.hasNews() {
			briefly(context.WithoutCancel(ctx))
		}
	}
}

// hasNews reports that something has happened here which the workers must be told.
func (v *envoy) hasNews() bool {
	if !v.sent() {
		return false
	}
	q, err := readQueue(v.checkout)
	if err != nil || !q.Abroad() {
		return false
	}
	_, digest := rosterOf(q)
	for _, e := range q.Entries {
		if _, news := v.mailOf(e); news || mayLeave(e) {
			return true
		}
	}
	return digest != q.Fleet.Told
}
