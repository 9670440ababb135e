package host

import (
	"context"
	"errors"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/gates"
	"github.com/ralph/ralph/internal/engine/runner"
	"github.com/ralph/ralph/internal/store/journal"
)

func (h *Host) gates(work eventloop.RunGates) runner.Task {
	dir := h.dir(work.Worktree)
	return func(ctx context.Context) runner.RecordFunc {
		record, err := h.runGates(ctx, work.Job, dir, work.Gates)
		return func() (journal.Record, error) {
			return record, errors.Join(err, h.resnapshot(work.Worktree, &record))
		}
	}
}

// runGates is safe to call from a Task.
func (h *Host) runGates(ctx context.Context, job eventloop.Job, dir string, list []hats.Gate) (journal.Record, error) {
	verdict, err := gates.Run(ctx, h.env, job, dir, list)
	record := newRecord(eventloop.Finished{Failure: verdict.Failure, Interrupted: verdict.Interrupted})
	record.Gates = verdict.Ran
	return record, err
}
