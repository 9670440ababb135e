package ops

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/ralph/ralph/internal/engine/depot"
	"github.com/ralph/ralph/internal/engine/fleet"
	"github.com/ralph/ralph/internal/engine/queue"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
)

// An envoy keeps a checkout's queue and its workers up with each other. Every other
// operation reads and writes local files only. Like the driver, it compares what is
// stored with what is so and keeps nothing else, so it may be killed at any moment.
type envoy struct {
	caller   Caller
	checkout *workspace.Workspace
	store    stored.Store
	link     fleet.Link
	notice   func(id, text string)
	// inspected is when Temporal was last asked about the entries.
	inspected time.Time
}

func (c Caller) envoy(checkout *workspace.Workspace, notice func(id, text string)) *envoy {
	return &envoy{caller: c, checkout: checkout, store: stored.Of(checkout), link: fleet.Link{Version: c.Version}, notice: notice}
}

func (v *envoy) close() { v.link.Close() }

// seated does something while no other envoy does. It is given the queue as it then is.
func (v *envoy) seated(ctx context.Context, do func(*stored.Queue) error) error {
	leave, err := v.store.Envoy().Take()
	for errors.Is(err, stored.ErrTaken) && ctx.Err() == nil {
		leave, err = v.store.Envoy().Take()
	}
	if err != nil {
		return err
	}
	defer leave()
	q, err := v.store.Read()
	if err != nil {
		return err
	}
	return do(q)
}

func (v *envoy) depot(f *stored.Fleet) depot.Depot {
	return depot.Open(v.checkout.Repo, depot.Address(f.Remote), f.ID)
}

func (v *envoy) call(ctx context.Context, f *stored.Fleet, c fleet.Call) (fleet.Reply, error) {
	const patience = 20 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	c.Server, c.Namespace, c.Depot, c.Night = f.Server, f.Namespace, depot.Address(f.Remote).Key(), nightOf(f)
	return v.link.Call(ctx, c)
}

func nightOf(f *stored.Fleet) fleet.Night { return fleet.Night{Queue: f.ID, Number: f.Nights} }

func (v *envoy) editFleet(change func(*stored.Fleet)) error {
	return v.store.Update(func(q *stored.Queue) error {
		change(q.Fleet)
		return nil
	})
}

// sync takes in what the workers have done, and tells them what is new here.
func (v *envoy) sync(ctx context.Context) error {
	if !v.store.HadWorkers() {
		return nil
	}
	return v.seated(ctx, func(q *stored.Queue) error {
		if !q.Abroad() {
			return nil
		}
		// Once the night has ended, the remote has its last word. So this comes first.
		var news fleet.Reply
		var silence error
		trips := v.dueTrips(q)
		if q.Fleet.Told != "" {
			news, silence = v.call(ctx, q.Fleet, fleet.Call{Inspect: trips})
		}
		d := v.depot(q.Fleet)
		tips, err := d.FetchAll(ctx)
		if err != nil {
			return cmp.Or(silence, err, v.tellStop(ctx))
		}
		unread := v.mirrorAll(ctx, d, q, tips, news.Dawn != nil)
		switch {
		case news.Dawn != nil && unread == nil:
			return v.endNight(*news.Dawn)
		case news.Dawn != nil, silence != nil:
			return errors.Join(silence, unread)
		}
		unread = errors.Join(unread, v.noteSnags(ctx, d, tips, trips, news.Snags))
		unsent := v.sendOff(ctx, d, tips)
		if unsent != nil && q.Fleet.Told == "" {
			return unsent
		}
		return errors.Join(unread, unsent, v.postAll(ctx, d, tips), v.tellRoster(ctx), v.tellStop(ctx))
	})
}

func (v *envoy) tellRoster(ctx context.Context) error {
	q, err := queue.Read(v.checkout)
	if err != nil {
		return err
	}
	roster, digest := rosterOf(q)
	if digest == q.Fleet.Told {
		return nil
	}
	if _, err := v.call(ctx, q.Fleet, fleet.Call{Roster: &roster}); err != nil {
		return err
	}
	return v.editFleet(func(f *stored.Fleet) { f.Told = digest })
}

// rosterOf also returns a digest, which leaves out what the night has done itself.
func rosterOf(q *stored.Queue) (roster fleet.Roster, digest string) {
	roster = fleet.Roster{Terms: q.Fleet.Terms, MaxCostUSD: q.MaxCostUSD, RemovedUSD: q.RemovedUSD}
	gist := []any{roster}
	for _, e := range q.Entries {
		card := fleet.Card{ID: e.ID, After: e.After, State: e.State, Begun: e.Begun(), Unpaid: queue.Unpaid(e), CostUSD: e.CostUSD}
		if e.Away != nil {
			card.Trip, card.State = e.Trip, stored.Queued
		}
		roster.Cards, gist = append(roster.Cards, card), append(gist, e.ID, e.Trip, e.After)
	}
	return roster, digestOf(gist)
}

func digestOf(value any) string {
	raw, _ := json.Marshal(value) // it is all stored as JSON too
	return fmt.Sprintf("%.12x", sha256.Sum256(raw))
}

// endNight comes when every entry is home. A `queue run` that is following ends the queue itself.
func (v *envoy) endNight(dawn fleet.Dawn) error {
	return queue.Edit(v.checkout, func(q *stored.Queue) error {
		for _, card := range dawn.Cards {
			e := q.Entry(card.ID)
			if e == nil || card.Trip == 0 || card.Trip != e.Trip {
				continue
			}
			if e.CostUSD = max(e.CostUSD, card.CostUSD); card.State == stored.Failed && e.State == stored.Queued && !e.Retry && e.Run == "" {
				queue.Fail(e, "no worker could begin it, or its workflow in Temporal was ended; see the workers' logs")
			}
		}
		if q.Fleet.Open, q.Fleet.Halt, q.Fleet.Told = false, dawn.Halt, ""; !v.store.Driver().Taken() {
			endQueue(q, dawn.Halt, &queue.Courier{Opens: q.Fleet.Terms.PR})
		}
		return nil
	})
}
