// Package hooks runs the user's commands at moments of a run. Each moment is a
// [runner.SideTask], so no work begins until its hooks have passed, and what they
// decide reaches the run as records in its journal.
package hooks

import (
	"context"
	"encoding/json"
	"os/signal"
	"slices"
	"sync/atomic"
	"syscall"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/runner"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
)

// Hooks serves one session of a run.
type Hooks struct {
	workspace *workspace.Workspace
	run       workspace.Run
	player    *journal.Player
	// wait is the last wait for a provider that the hooks were told of.
	wait *eventloop.Wait

	// These two mirror the run's status, for side tasks to read from their goroutines.
	paused, halted atomic.Bool

	// Once the journal is replayed, only side tasks touch these, one at a time.
	metadata map[string]json.RawMessage
	late     error
}

// New returns the hooks of a run, whose steps the player takes.
func New(w *workspace.Workspace, run workspace.Run, player *journal.Player) *Hooks {
	return &Hooks{workspace: w, run: run, player: player, metadata: map[string]json.RawMessage{}}
}

// Confirms reports that the workflow has hooks that may refuse a completion, so
// that its sessions need [eventloop.Session.Confirm].
func Confirms(w *hats.Workflow) bool {
	return w.Hooks.Enabled && len(w.Hooks.Events[pre+loopComplete]) > 0
}

// Replay recovers the metadata that a hook of an earlier session left for later hooks.
func (h *Hooks) Replay(step journal.Step) { h.remember(step.Hook) }

func (h *Hooks) remember(ran *journal.Hook) {
	if ran != nil && ran.Metadata != nil {
		h.metadata[ran.Name] = ran.Metadata
	}
}

// Err returns the failure of a blocking hook that came too late to stop the run.
func (h *Hooks) Err() error { return h.late }

// SideTasks returns the hooks to run after a step.
func (h *Hooks) SideTasks(step journal.Step) (tasks []runner.SideTask) {
	configured := h.player.Loop.Workflow().Hooks
	if !configured.Enabled {
		return nil
	}
	status := h.player.Loop.Status()
	h.paused.Store(status.Paused)
	h.halted.Store(status.Stopping || status.Ending != nil)
	for _, m := range h.moments(step, status) {
		if slices.ContainsFunc(m.phases, func(phase string) bool { return len(configured.Events[phase]) > 0 }) {
			tasks = append(tasks, h.sideTask(m, configured))
		}
	}
	return tasks
}

func (h *Hooks) sideTask(m moment, configured hats.Hooks) runner.SideTask {
	return func(ctx context.Context, submit func(journal.Record)) {
		if m.ending {
			// These hooks run even after an interrupt. A second interrupt ends them.
			var stop context.CancelFunc
			ctx, stop = signal.NotifyContext(ctx, syscall.SIGINT, syscall.SIGTERM)
			defer stop()
		}
		for _, phase := range m.phases {
			for _, hook := range configured.Events[phase] {
				if m.gate && h.halted.Load() || !(call{h, hook, phase, m, submit}).settle(ctx) {
					return
				}
			}
		}
		if m.then != nil && !h.halted.Load() {
			submit(journal.Record{Input: *m.then})
		}
	}
}
