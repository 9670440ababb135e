// Package pace waits for no longer than a context lasts, and works in the background.
package pace

import (
	"context"
	"sync"
	"time"
)

// Sleep reports whether the time passed before ctx ended.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// Until asks done at once, and then at intervals. It fails only with ctx's error.
func Until(ctx context.Context, interval time.Duration, done func() bool) error {
	for !done() {
		if !Sleep(ctx, interval) {
			return ctx.Err()
		}
	}
	return nil
}

// Beside does something on another goroutine. Stop ends its context, and waits for it to return.
func Beside(ctx context.Context, do func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var doing sync.WaitGroup
	doing.Go(func() { do(ctx) })
	return func() {
		cancel()
		doing.Wait()
	}
}

// Every is [Beside] for something that is done after each interval.
func Every(ctx context.Context, interval time.Duration, do func(context.Context)) (stop func()) {
	return Beside(ctx, func(ctx context.Context) {
		for Sleep(ctx, interval) {
			do(ctx)
		}
	})
}
