package host

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/engine/runner"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/charset"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/text/secret"
)

// maxJSON is the most that a command may print as its payload.
const maxJSON = 8 << 20

func (h *Host) command(c eventloop.RunCommand) (runner.Task, error) {
	if err := job.Withdraw(h.run.Dir, h.scopes[c.Scope].tries.earlier()); err != nil {
		return nil, err
	}
	spec, err := h.commandSpec(c)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) runner.RecordFunc {
		stdout := plain.Ends{Head: maxJSON + 1} // so that a payload which is too large can be noticed
		spec.Stdout = &stdout
		result := proc.Run(ctx, spec)
		return func() (journal.Record, error) {
			record := newRecord(h.commandOutcome(c, result, stdout.Start()))
			h.notePapers(c.Job)
			_, err := h.settle(&record, c.Job, atExit)
			return record, errors.Join(job.Halted(h.run.Dir, c.ID), result.LogErr, err)
		}
	}, nil
}

func (h *Host) commandSpec(c eventloop.RunCommand) (proc.Spec, error) {
	spec := h.env.Spec(c.Job, h.dir(c.Worktree))
	spec.Argv, spec.Stdin, spec.Timeout = c.Argv, []byte(c.Stdin), h.workflow().Hat(c.Hat).Timeout
	spec.Witness = h.witness
	if c.Shell != "" {
		spec.Argv = proc.Shell(c.Shell)
	}
	spec.StdoutLog, spec.StderrLog = h.run.OutputFile(c.ID, stream.Plain), h.run.JobFile(c.ID, "stderr")
	contextFile := h.run.JobFile(c.ID, "context")
	spec.Env = append(spec.Env, job.ContextVar+"="+contextFile, "RALPH_SCRATCHPAD="+h.scratchpadFor(c.Job))
	spec.Env = append(spec.Env, secret.Environ(c.Env, os.Getenv)...)
	return spec, files.WriteJSON(contextFile, h.context(c.Job))
}

func (h *Host) commandOutcome(c eventloop.RunCommand, result proc.Result, stdout []byte) eventloop.Finished {
	f := eventloop.Finished{Exit: result.ShellStatus(), Output: payloadOf(stdout, result.Tail)}
	_, expected := h.workflow().Hat(c.Hat).Run.Exits[f.Exit]
	unstarted := result.StartErr != nil || c.Shell != "" && !expected && proc.NotStarted(f.Exit)
	switch {
	case result.Stopped == proc.Cancelled:
		f.Interrupted = true
	case result.Stopped != proc.NotStopped || unstarted:
		f.Failure = strings.TrimSpace("the command " + result.String() + "\n" + plain.Text(result.Tail))
	}
	return f
}

func payloadOf(stdout []byte, tail string) eventloop.Payload {
	var compact bytes.Buffer
	if len(stdout) <= maxJSON && json.Compact(&compact, []byte(charset.Decode(stdout))) == nil {
		return eventloop.Payload(compact.String())
	}
	return eventloop.PayloadOf(strings.TrimSpace(plain.Text(tail)))
}
