package queue

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// A Seat is the path of a lock that one process holds for as long as it does a
// job. The kernel frees it when that process dies, so it is never stale.
type Seat string

// ErrTaken says that another process has the seat.
var ErrTaken = errors.New("another ralph is at work on it")

// Driver returns the seat of the process that runs the queue.
func (s Store) Driver() Seat { return Seat(s.path("driver")) }

// Worker returns the seat of the process that works on an entry.
func (s Store) Worker(id string) Seat { return Seat(s.path("workers", id)) }

// Take fails with [ErrTaken], and does not wait.
func (seat Seat) Take() (leave func(), err error) {
	// Taken holds the lock for an instant, which must not pass for a sitter.
	const glance, retry = 300 * time.Millisecond, 5 * time.Millisecond
	if err := os.MkdirAll(filepath.Dir(string(seat)), 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), glance)
	defer cancel()
	lock := flock.New(string(seat))
	if _, err := lock.TryLockContext(ctx, retry); errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrTaken
	} else if err != nil {
		return nil, err
	}
	return func() { lock.Close() }, nil
}

// Taken reports that a process has the seat.
func (seat Seat) Taken() bool {
	probe := flock.New(string(seat), flock.SetFlag(os.O_RDONLY))
	defer probe.Close()
	free, err := probe.TryRLock()
	return !free && err == nil
}
