package queue

import (
	"context"
	"errors"
	"time"

	"github.com/ralph/ralph/internal/engine/forge"
	stored "github.com/ralph/ralph/internal/store/queue"
)

const (
	// shortPatience is how long a queue with no hour to end at, and nothing else to do, waits for its forge.
	shortPatience = 20 * time.Second
	longestPause  = 5 * time.Minute
	// freshness is how old the base may be at which an entry begins.
	freshness = time.Minute
)

// errands is the driver's side of the courier: when it goes, and what comes back.
type errands struct {
	ctx    context.Context
	recall context.CancelFunc
	back   chan error
	away   bool
	// last is when it came back. During an outage, down is when that began and retry when to go again.
	last, down, retry time.Time
	// tried is what was wanted of it when it last went. Anything else does not wait for retry.
	tried map[string]bool
}

// sendCourier starts a round if one is due, and reports whether the driver should stay for the courier's sake.
func (d *Driver) sendCourier(entries []stored.Entry) (stay bool) {
	e, now := &d.errands, time.Now()
	if d.Courier == nil || e.away {
		return e.away
	}
	wanted, fresh := map[string]bool{}, false
	for _, entry := range entries {
		if d.Courier.wanted(entry) {
			errand := entry.ID + " " + entry.LastTip()
			wanted[errand], fresh = true, fresh || !e.tried[errand]
		}
	}
	if now.Before(e.retry) && !fresh {
		return len(wanted) > 0 && (d.halt == nil && !d.Until.IsZero() || e.retry.Sub(e.down) < shortPatience)
	}
	if len(wanted) == 0 && now.Sub(e.last) < freshness {
		return false
	}
	e.away, e.tried = true, wanted
	go func() {
		e.back <- d.Courier.Round(e.ctx, func(id, text string) { d.news <- news{id: id, line: text} })
	}()
	return true
}

// courierIsBack waits out an outage for half as long again as it has lasted, or as long as the forge says.
func (d *Driver) courierIsBack(err error) error {
	e, now := &d.errands, time.Now()
	e.away, e.last = false, now
	outage, isOutage := errors.AsType[*forge.UnavailableError](err)
	if e.ctx.Err() != nil {
		return nil
	} else if !isOutage {
		e.down = time.Time{}
		return err
	}
	if e.down.IsZero() {
		e.down = now
		d.Observer.Notice("", outage.Error()+"; nothing is lost, and ralph will try again")
	}
	if e.retry = now.Add(min(max(now.Sub(e.down)/2, time.Second), longestPause)); outage.Until.After(e.retry) {
		e.retry = outage.Until
	}
	return nil
}
