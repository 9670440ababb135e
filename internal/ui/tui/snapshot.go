package tui

import (
	"context"
	"slices"
	"time"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/live"
)

// keep is how many jobs and events can be looked back at, at the least.
const keep = 1000

// A snapshot is one that can be drawn.
type snapshot struct{ *live.Snapshot }

// A follower leaves out the snapshots that would look like the last.
type follower struct {
	live.Follower
	last *snapshot
}

func follow(ctx context.Context, r ops.Run, send func(*snapshot)) error {
	var f follower
	f.Story.Keep = keep
	return r.Follow(ctx, f.Story.Add, func(run *history.Run) bool {
		if s := f.look(run, time.Now()); s != nil {
			send(s)
		}
		return true
	})
}

// look returns nil unless there is something new to draw.
func (f *follower) look(run *history.Run, now time.Time) *snapshot {
	if run.Loop == nil {
		return nil
	}
	seen, news := f.Look(run, now)
	s := &snapshot{seen}
	if !news && slices.Equal(s.clocks(), f.last.clocks()) {
		return nil
	}
	f.last = s
	return s
}

// clocks lists the texts that change with time alone.
func (s *snapshot) clocks() []string {
	clocks := []string{s.runtime()}
	for _, job := range s.Current {
		clocks = append(clocks, s.took(job))
	}
	return clocks
}

func (s *snapshot) runtime() string {
	runtime, growing := s.Worked()
	if growing {
		return ticking(runtime)
	}
	return age(runtime)
}

func (s *snapshot) took(job history.Job) string {
	if job.Outcome == history.Working {
		return ticking(s.Took(job))
	}
	return age(s.Took(job))
}
