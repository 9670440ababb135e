// Package gates runs a workflow's gates: during a run, before a merge, or in a rehearsal.
package gates

import (
	"context"
	"fmt"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/jobenv"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/plain"
)

// A Verdict is what came of running gates.
type Verdict struct {
	Ran []journal.Gate
	// Failure says why the last one failed, and is "" if it passed.
	Failure string
	// Interrupted reports that a gate was cut short, so nothing is proved.
	Interrupted bool
}

// A Site is where gates run, and for what.
type Site struct {
	Env *jobenv.Env
	Dir string
	// Job names their logs. It is zero for gates that are no step of the run.
	Job eventloop.Job
	// Context is for `ralph prove`.
	Context job.Context
}

// Against returns the site of gates that are no step of the run, and judge what is new since a commit.
func Against(env *jobenv.Env, dir, base string) Site {
	return Site{Env: env, Dir: dir, Context: job.Context{
		RunID: env.Run.ID, RunDir: env.Run.Dir, RunBase: base, RunHead: base, ScopeBase: base, ScopeHead: base, Rules: env.Rules,
	}}
}

// Run runs gates, and stops at the first that fails.
func (s Site) Run(ctx context.Context, gates []hats.Gate) (v Verdict, _ error) {
	for i, gate := range gates {
		log := s.Env.Run.JobFile(s.Job.ID, fmt.Sprintf("gate-%d", i+1))
		file := job.Gate(s.Env.Run.JobFile(s.Job.ID, "context"))
		if err := file.Open(s.Context); err != nil {
			return Verdict{Ran: v.Ran, Interrupted: true}, err
		}
		spec := s.Env.Spec(s.Job, s.Dir)
		spec.Argv, spec.Timeout, spec.MergeStderr = proc.Shell(gate.Command), gate.Timeout, true
		spec.StdoutLog, spec.Env = log, append(spec.Env, job.GateVar+"="+string(file))
		result := proc.Run(ctx, spec)
		if result.Stopped == proc.Cancelled || result.LogErr != nil {
			v.Interrupted = true
			return v, result.LogErr
		}
		v.Ran = append(v.Ran, journal.Gate{
			Name: gate.Name, Command: gate.Command, Exit: result.ShellStatus(), Passed: result.OK(), Outcome: file.Outcome(),
		})
		if !result.OK() {
			v.Failure = describeFailure(gate, result)
			break
		}
	}
	return v, nil
}

func describeFailure(gate hats.Gate, result proc.Result) string {
	text := fmt.Sprintf("the gate %q failed: `%s` %s", gate.Name, strings.TrimSpace(gate.Command), result)
	for _, more := range []string{gate.OnFail, plain.Text(result.Tail)} {
		if more = strings.TrimSpace(more); more != "" {
			text += "\n" + more
		}
	}
	return text
}
