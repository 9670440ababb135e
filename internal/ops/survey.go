package ops

import (
	"slices"
	"time"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/queue"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/quota"
	"github.com/ralph/ralph/internal/store/workspace"
)

// An Overview is all that goes on in a checkout.
type Overview struct {
	Queue Queue
	// Runs has the newest first. Older counts those that are left out.
	Runs  []Surveyed
	Older int
	// Quotas has the last word of each CLI that reports one.
	Quotas map[string]quota.Reading
}

// A Surveyed is a run in an overview.
type Surveyed struct {
	// Run is only for reading. To act on it, find it by its id.
	Run Run
	Glance
	// Current reports the latest run of a working tree that is still in use.
	Current bool
	// Err says why the journal cannot be read.
	Err error

	stamp Stamp
}

// A Survey makes overviews, for one goroutine. It reads again only the runs that have changed.
type Survey struct {
	caller   Caller
	checkout *workspace.Workspace
	seen     map[string]Surveyed
}

// Survey begins one of the caller's checkout.
func (c Caller) Survey() (*Survey, error) {
	checkout, err := c.checkout()
	return &Survey{caller: c, checkout: checkout}, err
}

// Look leaves out old runs, unless they are current.
func (s *Survey) Look(now time.Time) (Overview, error) {
	const newest = 30
	q, err := queue.Read(s.checkout)
	if err != nil {
		return Overview{}, err
	}
	o := Overview{Queue: queueOf(q, isLive(stored.Of(s.checkout), q)), Quotas: map[string]quota.Reading{}}
	seen := map[string]Surveyed{}
	for i, g := range s.list() {
		if i >= newest && !g.Current {
			o.Older++
			continue
		}
		g = s.read(g, now)
		o.Runs, seen[g.Run.Dir] = append(o.Runs, g), g
	}
	s.seen = seen
	for _, cli := range hats.BuiltinBackends() {
		if reading := s.checkout.Quotas().Reading(cli); len(reading.Windows) > 0 {
			o.Quotas[cli] = reading
		}
	}
	return o, nil
}

func (s *Survey) list() (all []Surveyed) {
	for _, w := range append(s.checkout.ParallelsToRead(), s.checkout) {
		inUse := w.Parallel == nil || w.Parallel.Present() && !w.Parallel.Closed()
		for i, run := range w.Runs() {
			r := Run{run, w, s.caller, true}
			// An older run may have been continued.
			all = append(all, Surveyed{Run: r, Current: inUse && (i == 0 || r.Live())})
		}
	}
	slices.SortStableFunc(all, func(a, b Surveyed) int { return b.Run.Compare(a.Run.Run) })
	return all
}

func (s *Survey) read(g Surveyed, now time.Time) Surveyed {
	g.stamp = g.Run.Stamp()
	if old, ok := s.seen[g.Run.Dir]; ok && old.stamp == g.stamp {
		old.Run, old.Current = g.Run, g.Current
		return old
	}
	if g.Glance, g.Err = g.Run.Glance(now); g.Err == nil {
		// While another run takes the lock, this one seems live. That must not be kept.
		g.stamp.live = g.Live
	}
	return g
}
