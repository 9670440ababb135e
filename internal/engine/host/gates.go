package host

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/runner"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/plain"
)

func (h *Host) gates(work eventloop.RunGates) runner.Task {
	dir := h.dir(work.Worktree)
	return func(ctx context.Context) runner.Report {
		record, err := h.runGates(ctx, work.Job, dir, work.Gates)
		return func() (journal.Record, error) {
			return record, errors.Join(err, h.resnapshot(work.Worktree, &record))
		}
	}
}

// Gates runs gates in dir, apart from any job of the run, and stops at the
// first that fails. It returns those that ran, and why the last one failed.
func (h *Host) Gates(ctx context.Context, dir string, gates []hats.Gate) (ran []journal.Gate, failure string, err error) {
	if err := h.prepareEnvironment(); err != nil {
		return nil, "", err
	}
	record, err := h.runGates(ctx, eventloop.Job{}, dir, gates)
	return record.Gates, record.Finished.Failure, errors.Join(err, ctx.Err())
}

// runGates stops at the first that fails. It is safe to call from a Task.
func (h *Host) runGates(ctx context.Context, job eventloop.Job, dir string, gates []hats.Gate) (journal.Record, error) {
	record := newRecord(eventloop.Finished{})
	for i, gate := range gates {
		spec := h.spec(job, dir)
		spec.Argv, spec.Timeout, spec.MergeStderr = shell(gate.Command), gate.Timeout, true
		spec.StdoutLog = h.run.JobFile(job.ID, fmt.Sprintf("gate-%d", i+1))
		result := proc.Run(ctx, spec)
		if result.Stopped == proc.Cancelled || result.LogErr != nil {
			record.Finished.Interrupted = true
			return record, result.LogErr
		}
		record.Gates = append(record.Gates, journal.Gate{Name: gate.Name, Command: gate.Command, Exit: exitStatus(result), Passed: result.OK()})
		if !result.OK() {
			record.Finished.Failure = describeGateFailure(gate, result)
			break
		}
	}
	return record, nil
}

func describeGateFailure(gate hats.Gate, result proc.Result) string {
	text := fmt.Sprintf("the gate %q failed: `%s` %s", gate.Name, strings.TrimSpace(gate.Command), result)
	for _, more := range []string{gate.OnFail, plain.Text(result.Tail)} {
		if more = strings.TrimSpace(more); more != "" {
			text += "\n" + more
		}
	}
	return text
}
