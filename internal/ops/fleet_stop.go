package ops

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/depot"
	"github.com/ralph/ralph/internal/engine/fleet"
	"github.com/ralph/ralph/internal/engine/queue"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/sys/pace"
)

// stopPatience is how long a night has to end by itself. Without a worker, or a server, it cannot.
const stopPatience = 30 * time.Second

func (v *envoy) tellStop(ctx context.Context) error {
	q, err := v.store.Read()
	if err != nil || q.Stop == "" || q.Stop == q.Fleet.Stop || q.Fleet.Told == "" {
		return err
	}
	if _, err := v.call(ctx, q.Fleet, fleet.Call{Stop: q.Stop}); err != nil {
		return err
	}
	return v.editFleet(func(f *stored.Fleet) { f.Stop = q.Stop })
}

// awaitDawn passes a stop on, and returns once every entry is home.
func (v *envoy) awaitDawn(ctx context.Context) error {
	for began := time.Now(); time.Since(began) < stopPatience; pace.Sleep(ctx, syncInterval) {
		_ = v.sync(ctx) // takeBack meets what trouble lasts
		if q, err := v.store.Read(); err != nil || ctx.Err() != nil || !q.Abroad() {
			return cmp.Or(err, ctx.Err())
		}
	}
	return v.takeBack(ctx, queue.Stopped())
}

// takeBack ends the night by force, and needs only the state remote. A worker that is still at work loses its lease.
func (v *envoy) takeBack(ctx context.Context, halt *eventloop.Ending) error {
	return v.seated(ctx, func(q *stored.Queue) error {
		if !q.Abroad() {
			return nil
		}
		d := v.depot(q.Fleet)
		tips, err := d.FetchAll(ctx)
		if err != nil {
			return fmt.Errorf("%w\nThe entries come home through that remote, so try again when it is back. "+
				"If it is lost, put an empty repository there, and they come home as they were last seen", err)
		}
		for _, e := range q.Entries {
			if err == nil && e.Away != nil {
				err = v.seize(ctx, d, e, tips(e.ID))
			}
		}
		if err != nil {
			return err
		}
		_, _ = v.call(ctx, q.Fleet, fleet.Call{Abort: true}) // a night that outlives this finds no entry to work on
		return v.endNight(fleet.Dawn{Halt: halt})
	})
}

// recall takes an entry off the state remote, and then has it removed before it can be sent again.
func (v *envoy) recall(ctx context.Context, id string, remove func() (Removed, error)) (removed Removed, err error) {
	if !v.store.HadWorkers() {
		return remove()
	}
	err = v.seated(ctx, func(q *stored.Queue) (err error) {
		if now := q.Entry(id); now != nil && now.Trip != 0 {
			if err := v.withdraw(ctx, v.depot(q.Fleet), *now); err != nil && now.Away != nil {
				return err
			}
		}
		removed, err = remove()
		return err
	})
	return removed, err
}

func (v *envoy) withdraw(ctx context.Context, d depot.Depot, e stored.Entry) error {
	tips, err := d.Fetch(ctx, e.ID)
	if err != nil {
		return err
	} else if e.Away == nil {
		return d.Delete(ctx, e.ID, tips)
	}
	if s, err := d.State(cmp.Or(tips.State, e.Away.Seen)); err != nil {
		return err
	} else if s.Entry.State == stored.Running {
		return errStillRunning(e.ID)
	}
	return v.seize(ctx, d, e, tips)
}

// seize brings an entry home as it was last fetched, unless a worker has gone on since.
func (v *envoy) seize(ctx context.Context, d depot.Depot, e stored.Entry, at depot.Tips) error {
	tip := cmp.Or(at.State, e.Away.Seen)
	// If ralph is killed once the refs are gone, this is what there is of it.
	if err := v.mirror(ctx, d, e, tip, false); err != nil {
		return err
	} else if err := d.Delete(ctx, e.ID, at); err != nil {
		return err
	}
	return v.mirror(ctx, d, e, tip, true)
}
