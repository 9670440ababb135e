package ops

import (
	"context"
	"time"

	"github.com/ralph/ralph/internal/engine/queue"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/pace"
)

const touchInterval = 2 * time.Second

// KeepInTouch lets the caller's operations see and steer the entries that workers
// have, until part is called. For a queue that has had none it does nothing.
func (c Caller) KeepInTouch(ctx context.Context, warning func(string)) (part func()) {
	if c.Job.Run != "" || c.IsAgent() {
		return func() {}
	} else if c.mayHaveWorkers() {
		return c.getInTouch(ctx, warning)
	}
	// It may get some while a page is served, or a run awaited.
	return pace.Beside(ctx, func(ctx context.Context) {
		if pace.Until(ctx, touchInterval, c.mayHaveWorkers) == nil || c.mayHaveWorkers() {
			defer c.getInTouch(ctx, warning)()
			<-ctx.Done()
		}
	})
}

// mayHaveWorkers spares most commands a call of git. In doubt it is true.
func (c Caller) mayHaveWorkers() bool {
	w := workspace.Glimpse(c.root())
	return w == nil || stored.Of(w).HadWorkers()
}

func (c Caller) getInTouch(ctx context.Context, warning func(string)) (part func()) {
	const patience = 30 * time.Second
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
	stop := pace.Every(ctx, touchInterval, func(ctx context.Context) { warn(ctx, v.sync(ctx)) })
	return func() {
		defer v.close()
		if stop(); v.hasNews() {
			briefly(context.WithoutCancel(ctx))
		}
	}
}

// hasNews reports that something has happened here which the workers must be told.
func (v *envoy) hasNews() bool {
	if !v.store.HadWorkers() {
		return false
	}
	q, err := queue.Read(v.checkout)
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
		if ctx.Err() != nil {
			return // a try that was cut short shows nothing either way
		}
		if err != nil && !troubled {
			v.notice("", "out of touch with the workers, so what is shown may be old, and what is sent waits here: "+err.Error())
		}
		troubled = err != nil
	}
}
