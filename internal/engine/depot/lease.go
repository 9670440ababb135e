package depot

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v4"

	"github.com/ralph/ralph/internal/sys/git"
)

var (
	// ErrLost says that a later attempt has the entry.
	ErrLost = errors.New("another worker has taken the entry over")
	// ErrGone says that the submitter has removed the entry, or sent it off anew.
	ErrGone = errors.New("the queue has taken the entry back")
)

// A Lease is the right to write an entry's state. It needs no clock: it lasts
// until the ref is at a commit that another has written. It is safe for concurrent use.
type Lease struct {
	depot Depot
	entry string

	mu sync.Mutex
	// held is where the ref is. A push that seemed to fail may have moved it to one of unsure.
	held   string
	unsure []string
}

// Claim takes an entry from whoever has it, unless that is a later epoch. It
// returns the state to go on from, and no lease if that is over.
func (d Depot) Claim(ctx context.Context, id string, epoch Epoch, host string) (*Lease, State, error) {
	for {
		tips, err := d.Fetch(ctx, id)
		if err != nil {
			return nil, State{}, err
		} else if tips.State == "" {
			return nil, State{}, ErrGone
		}
		s, err := d.State(tips.State)
		switch {
		case err != nil:
			return nil, s, err
		case s.Epoch.Trip != epoch.Trip:
			return nil, s, ErrGone
		case s.Epoch.after(epoch):
			return nil, s, ErrLost
		case s.Over:
			return nil, s, nil
		}
		s.Epoch, s.Host = epoch, host
		lease := &Lease{depot: d, entry: id, held: tips.State}
		// An earlier attempt may have got in one more push, which is worth having.
		if err := lease.push(ctx, s); !errors.Is(err, ErrLost) {
			return lease, s, err
		}
	}
}

// Publish replaces the state. It waits out a remote that cannot be reached, and
// tells of that once. It fails with [ErrLost], a [git.RejectedPushError] or ctx's error.
func (l *Lease) Publish(ctx context.Context, s State, tell func(error)) error {
	pace := backoff.NewExponentialBackOff(backoff.WithMaxInterval(30*time.Second), backoff.WithMaxElapsedTime(0))
	refusals := 0
	return backoff.RetryNotify(func() error {
		// A forge may also refuse because it is busy.
		const mostRefusals = 3
		err := l.push(ctx, s)
		if _, refused := errors.AsType[*git.RejectedPushError](err); refused {
			refusals++
		}
		if errors.Is(err, ErrLost) || refusals == mostRefusals {
			return backoff.Permanent(err)
		}
		return err
	}, backoff.WithContext(pace, ctx), func(err error, _ time.Duration) {
		if tell != nil {
			tell(err)
		}
		tell = nil
	})
}

func (l *Lease) push(ctx context.Context, s State) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	swap, err := l.depot.PrepareState(s, l.held)
	if err != nil {
		return err
	}
	l.unsure = append(l.unsure, swap.To)
	if err = l.depot.Push(ctx, swap); err == nil {
		l.held, l.unsure = swap.To, nil
	} else if _, refused := errors.AsType[*git.RejectedPushError](err); refused {
		if _, why := l.look(ctx); why != nil {
			return why
		}
	}
	return err
}

func (l *Lease) look(ctx context.Context) (Tips, error) {
	tips, err := l.depot.Fetch(ctx, l.entry)
	if err != nil {
		return tips, err
	} else if tips.State != l.held && !slices.Contains(l.unsure, tips.State) {
		return tips, ErrLost
	}
	l.held = tips.State
	return tips, nil
}

// Look fetches the entry's refs, and fails with [ErrLost] if the lease is.
func (l *Lease) Look(ctx context.Context) (Tips, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.look(ctx)
}
