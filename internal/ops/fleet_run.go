package ops

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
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
	"github.com/ralph/ralph/internal/sys/pace"
)

const syncInterval = 500 * time.Millisecond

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
		defer pace.Beside(ctx, func(ctx context.Context) { tender.Run(ctx, v.notice) })()
	}
	var shown queue.Changes
	heeded, snags := time.Now(), toldSnags{}
	for warn := v.warner(); ; warn(ctx, v.sync(ctx)) {
		if q, err = queue.Read(v.checkout); err != nil {
			return QueueOutcome{}, err
		}
		showing.Lock()
		shown.Show(q.Entries, o)
		showing.Unlock()
		snags.tell(q.Entries, v.notice)
		switch halt := haltOf(q); {
		case !q.Abroad() && (halt != nil || ctx.Err() != nil || len(queue.Ready(q.Entries, 1, true)) == 0):
			return closeQueue(v.checkout, halt, courier)
		case !q.Abroad(): // an entry came just as the night ended
			warn(ctx, v.beginNight(ctx, *q.Fleet))
		case ctx.Err() != nil:
			return QueueOutcome{Queue: queueOf(q, true), ExitCode: eventloop.Interrupted.ExitCode(), PR: r.PR, Abroad: true}, nil
		case halt != nil && !slices.ContainsFunc(q.Entries, stored.Entry.AtWork):
			if time.Since(heeded) > stopPatience {
				warn(ctx, v.takeBack(ctx, halt))
			}
		case halt == nil && !r.Watch && !r.Wait && queue.Idle(q.Entries):
			return QueueOutcome{Queue: queueOf(q, false), ExitCode: queue.Outcome(queue.Standing(q.Entries), nil).ExitCode(), PR: r.PR, Abroad: true}, nil
		default:
			heeded = time.Now()
		}
		pace.Sleep(ctx, syncInterval)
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
	if err := remote.Check(); err != nil {
		return nil, fmt.Errorf("--state-remote: %w", err)
	}
	f.Server, f.Remote = r.Temporal, string(remote)
	f.Terms = r.terms()
	census, err := v.call(ctx, &f, fleet.Call{Census: true})
	if err != nil {
		return nil, fmt.Errorf("%w\nCheck --temporal HOST:PORT, and settings such as TEMPORAL_NAMESPACE, TEMPORAL_TLS and TEMPORAL_API_KEY", err)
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
	if q, err = queue.Read(v.checkout); err != nil {
		return nil, err
	}
	if err := v.sync(ctx); err != nil {
		return nil, errors.Join(err, v.store.Update(func(q *stored.Queue) error {
			// A night that nothing has reached never was.
			q.Fleet.Open = q.Fleet.Open && (q.Fleet.Told != "" || slices.ContainsFunc(q.Entries, func(e stored.Entry) bool { return e.Away != nil }))
			return nil
		}))
	}
	return q, nil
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
