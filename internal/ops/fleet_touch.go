package ops

import (
	"context"
	"time"

	"github.com/ralph/ralph/internal/sys/pace"
)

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
	stop := pace.Every(ctx, interval, func(ctx context.Context) { warn(ctx, v.sync(ctx)) })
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
