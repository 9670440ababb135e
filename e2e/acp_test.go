//go:build e2e

package e2e

import "testing"

func TestAnACPAgentRunsAWorkflow(t *testing.T) {
	t.Parallel()
	needMainAgents(t)
	r := newRig(t, runOnce(`echo "$RALPH_HAT" >made.txt && `+complete))
	args := append(r.oneHatRun("acp"), "-c", "cli.command=opencode", "-c", "cli.args=acp")
	r.ralph(t.Context(), 0, args...).shows(`execute: echo`, `#1 worker \(acp\).*\$0\.0*[1-9].*: LOOP_COMPLETE`)
	if got := r.read("made.txt"); got != "worker\n" {
		t.Errorf("the command wrote %q", got)
	}
}
