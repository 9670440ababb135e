package chat

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v4"
)

// A trouble is a spell of failures.
type trouble struct {
	warn    func(error)
	waits   backoff.BackOff
	failing bool
}

func (b *bridge) newTrouble(action string) *trouble {
	return &trouble{
		warn:  func(err error) { b.Warn("cannot " + action + " through " + b.name + " for now: " + err.Error()) },
		waits: backoff.NewExponentialBackOff(backoff.WithMaxInterval(30*time.Second), backoff.WithMaxElapsedTime(0)),
	}
}

// note returns how long to wait before the next attempt.
func (t *trouble) note(ctx context.Context, err error) time.Duration {
	if err == nil || ctx.Err() != nil {
		t.failing = false
		t.waits.Reset()
		return 0
	}
	if !t.failing {
		t.warn(err)
	}
	t.failing = true
	return t.waits.NextBackOff()
}
