package ops

import (
	"context"
	"errors"
	"time"

	"github.com/ralph/ralph/internal/engine/depot"
	"github.com/ralph/ralph/internal/engine/fleet"
	"github.com/ralph/ralph/internal/engine/queue"
	stored "github.com/ralph/ralph/internal/store/queue"
)

// dueTrips returns those to ask Temporal about. Each costs a call, so it takes the first few, now and then.
func (v *envoy) dueTrips(q *stored.Queue) (trips []fleet.Trip) {
	const most, interval = 32, 5 * time.Second
	if time.Since(v.inspected) < interval {
		return nil
	}
	v.inspected = time.Now()
	for _, e := range q.Entries {
		if e.Away != nil && len(trips) < most {
			trips = append(trips, fleet.Trip{Night: nightOf(q.Fleet), Entry: e.ID, Number: e.Trip})
		}
	}
	return trips
}

// noteSnags stores what holds each of those trips up, and brings home one that nothing will move again.
func (v *envoy) noteSnags(ctx context.Context, d depot.Depot, tips func(string) depot.Tips, trips []fleet.Trip, snags map[string]fleet.Snag) error {
	if len(trips) == 0 {
		return nil
	}
	q, err := v.store.Read()
	if err != nil {
		return err
	}
	for _, t := range trips {
		switch e, snag := q.Entry(t.Entry), snags[t.Entry]; {
		case e == nil || e.Away == nil:
		case snag.Kind == fleet.Terminated:
			err = errors.Join(err, v.salvage(ctx, d, *e, tips(e.ID), snag.Reason()))
		default:
			err = errors.Join(err, v.noteSnag(d, *e, snag))
		}
	}
	return err
}

func (v *envoy) noteSnag(d depot.Depot, e stored.Entry, snag fleet.Snag) error {
	if snag.Kind == fleet.Broken || snag.Kind == fleet.Silent {
		// Temporal keeps the last failure for as long as the attempt after it is at work.
		if s, err := d.State(e.Away.Seen); err == nil && s.Epoch.Attempt == snag.Attempt {
			snag = fleet.Snag{}
		}
	}
	if snag.Reason() == e.Away.Snag {
		return nil
	}
	_, err := v.store.UpdateEntry(e.ID, func(e *stored.Entry) { e.Away.Snag = snag.Reason() })
	return err
}

func (v *envoy) salvage(ctx context.Context, d depot.Depot, e stored.Entry, at depot.Tips, reason string) error {
	if err := v.seize(ctx, d, e, at); err != nil {
		return err
	}
	return queue.Edit(v.checkout, func(q *stored.Queue) error {
		if now := q.Entry(e.ID); now != nil && mayLeave(*now) {
			queue.Fail(now, reason)
		}
		return nil
	})
}

// toldSnags holds the entries whose snag a follower has been told of. Its attempts go on counting, so once is enough.
type toldSnags map[string]bool

func (told toldSnags) tell(entries []stored.Entry, notice func(id, text string)) {
	for _, e := range entries {
		if e.Snag() != "" && !told[e.ID] {
			notice(e.ID, e.Snag())
		}
		told[e.ID] = e.Snag() != ""
	}
}
