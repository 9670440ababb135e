package temporal

import (
	"sync"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/fleet"
	stored "github.com/ralph/ralph/internal/store/queue"
)

// health holds back a worker that may have no login, or lack a program. That one fails an
// entry in a second, and so would take all the queue while the others were at work.
type health struct {
	mu sync.Mutex
	// failed says that the last entry could not begin, or had no agent.
	failed bool
	pause  time.Duration
	until  time.Time
}

// note returns for how long the worker is now unfit. One failure may be the entry's own, and costs nothing.
func (h *health) note(r fleet.Result, now time.Time) time.Duration {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch failed := r.State == stored.Failed && (r.Ending == "" || r.Ending == eventloop.BackendDown); {
	case !failed || !h.failed:
		h.failed, h.pause = failed, 0
	case now.Before(h.until):
		return 0 // it had begun before the pause did
	default:
		h.pause = min(max(4*h.pause, time.Minute), time.Hour)
	}
	h.until = now.Add(h.pause)
	return h.pause
}

func (h *health) fit(now time.Time) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return !now.Before(h.until)
}
