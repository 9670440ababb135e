package hooks

import (
	"context"
	"os"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/pace"
)

var backoffs = []time.Duration{100 * time.Millisecond, 200 * time.Millisecond, 400 * time.Millisecond}

// suspend follows the hook's suspend_mode after a first try. It returns the
// result that stands, or nil if the run was stopped while it was suspended.
func (c call) suspend(ctx context.Context, ran *journal.Hook) *journal.Hook {
	if c.hook.SuspendMode == "retry_backoff" {
		for _, delay := range backoffs {
			if ran.Failure != "" && pace.Sleep(ctx, delay) {
				ran = c.try(ctx)
			}
		}
	}
	switch {
	case ran.Failure == "" || ctx.Err() != nil || c.halted.Load():
		return ran
	case !c.awaitResume(ctx, ran):
		return nil
	case c.hook.SuspendMode == "wait_then_retry":
		return c.try(ctx)
	}
	return &journal.Hook{Phase: ran.Phase, Name: ran.Name, Waived: true}
}

// awaitResume pauses the run, and reports whether a person let it go on.
func (c call) awaitResume(ctx context.Context, failed *journal.Hook) bool {
	const interval = 100 * time.Millisecond
	request := c.workspace.Path(workspace.ResumeFile)
	os.Remove(request)
	defer os.Remove(c.workspace.Path(workspace.SuspendMarker))
	notices := []string{failed.Failure, "the run is suspended; `ralph resume` goes on, and `ralph stop` ends it"}
	if err := c.writeMarker(failed); err != nil {
		notices = append(notices, err.Error())
	}
	c.submit(journal.Record{Input: journal.Input{Pause: &eventloop.Pause{By: failed.Failure}}, Hook: failed, Notices: notices})
	for c.paused.Load() && !c.halted.Load() && pace.Sleep(ctx, interval) {
		if os.Remove(request) == nil {
			c.submit(journal.Record{Input: journal.Input{Pause: &eventloop.Pause{Off: true}}})
		}
	}
	return ctx.Err() == nil && !c.halted.Load()
}

// A suspension is the file from which scripts learn that a hook has suspended
// the run. ralph itself goes by the journal.
type suspension struct {
	SchemaVersion int       `json:"schema_version"`
	State         string    `json:"state"`
	LoopID        string    `json:"loop_id"`
	PhaseEvent    string    `json:"phase_event"`
	HookName      string    `json:"hook_name"`
	Reason        string    `json:"reason"`
	SuspendMode   string    `json:"suspend_mode"`
	SuspendedAt   time.Time `json:"suspended_at"`
}

func (c call) writeMarker(failed *journal.Hook) error {
	marker := suspension{1, "suspended", c.run.ID, c.phase, c.hook.Name, failed.Failure, c.hook.SuspendMode, time.Now().UTC()}
	return files.ReplaceJSON(c.workspace.Path(workspace.SuspendMarker), marker)
}
