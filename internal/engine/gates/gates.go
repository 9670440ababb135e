// Package gates runs a workflow's gates: during a run, before a merge, or in a rehearsal.
package gates

import (
	"context"
	"fmt"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/jobenv"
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

// Run runs gates in dir, and stops at the first that fails. Their logs are
// those of the job, which is zero for gates that are no step of the run.
func Run(ctx context.Context, env *jobenv.Env, job eventloop.Job, dir string, gates []hats.Gate) (v Verdict, _ error) {
	for i, gate := range gates {
		spec := env.Spec(job, dir)
		spec.Argv, spec.Timeout, spec.MergeStderr = jobenv.Shell(gate.Command), gate.Timeout, true
		spec.StdoutLog = env.Run.JobFile(job.ID, fmt.Sprintf("gate-%d", i+1))
		result := proc.Run(ctx, spec)
		if result.Stopped == proc.Cancelled || result.LogErr != nil {
			v.Interrupted = true
			return v, result.LogErr
		}
		v.Ran = append(v.Ran, journal.Gate{Name: gate.Name, Command: gate.Command, Exit: result.ShellStatus(), Passed: result.OK()})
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
