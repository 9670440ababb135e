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
	site := h.gateSite(work.Job)
	return func(ctx context.Context) runner.RecordFunc {
		record, err := runGates(ctx, site, work.Gates)
		return func() (journal.Record, error) {
			return record, errors.Join(err, h.standAndResnapshot(&record, work.Job, work.Worktree))
		}
	}
}

func (h *Host) gateSite(j eventloop.Job) gates.Site {
	c := h.context(j)
	if h.reopenedEntry && j.Scope == "" {
		// A round can begin with a merge's markers in the tests, and those are nothing to compare with.
		c.ScopeBase, c.ScopeHead = c.RunBase, c.RunHead
	}
	return gates.Site{Env: h.env, Dir: h.dir(j.Worktree), Job: j, Context: c}
}

func runGates(ctx context.Context, site gates.Site, list []hats.Gate) (journal.Record, error) {
	verdict, err := site.Run(ctx, list)
	record := newRecord(eventloop.Finished{Failure: verdict.Failure, Interrupted: verdict.Interrupted})
	record.Gates = verdict.Ran
	return record, err
}
