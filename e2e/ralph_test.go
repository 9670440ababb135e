//go:build e2e

package e2e

import (
	"context"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/modelserver"
	"github.com/ralph/ralph/internal/sys/proc"
)

// oneHat is the least workflow, for tests of what happens within a turn.
const oneHat = `version: 1
event_loop: {provider_backoff_secs: 0.2}
hats:
  worker: {triggers: [task.start], publishes: [LOOP_COMPLETE], instructions: Do it.}
`

const complete = "ralph emit LOOP_COMPLETE done"

// eachMainAgent is eachAgent for the three CLIs that must survive every mishap.
func eachMainAgent(t *testing.T, test func(t *testing.T, cli string)) {
	needMainAgents(t)
	for _, a := range []agent{claude, codex, gemini} {
		t.Run(a.name, func(t *testing.T) {
			t.Parallel()
			test(t, a.name)
		})
	}
}

func needMainAgents(t *testing.T) {
	if agentSet != "agents" {
		t.Skip("make e2e runs this")
	}
}

// use gives the flags that put a hat, or `cli` for all hats, on a backend.
func use(section, backend string) []string {
	flags := []string{"-c", section + ".backend=" + backend}
	if backend == claude.name && os.Geteuid() == 0 {
		flags = append(flags, "-c", section+".permissions=allowlist")
	}
	return flags
}

// oneHatRun sets up the oneHat workflow, and gives the arguments that start it.
func (r *rig) oneHatRun(backend string) []string {
	r.write("ralph.yml", oneHat)
	return append([]string{"run", "-p", "Do it."}, use("cli", backend)...)
}

// An output is what ralph printed.
type output struct {
	t    *testing.T
	text strings.Builder
	// watch, if set, sees the text each time that it grows.
	watch func(string)
}

func (o *output) Write(p []byte) (int, error) {
	if o.text.Write(p); o.watch != nil {
		o.watch(o.text.String())
	}
	return len(p), nil
}

func (o *output) shows(patterns ...string) {
	o.t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(o.text.String()) {
			o.t.Errorf("ralph printed nothing like %q", pattern)
		}
	}
}

// ralph runs the binary, which must exit with status and leave nothing running.
// The orphans of a parallel test would count, since this one process adopts them all.
func (r *rig) ralph(ctx context.Context, status int, args ...string) *output {
	r.t.Helper()
	out := &output{t: r.t, watch: r.watch}
	spec := r.command(append([]string{"ralph"}, args...)...)
	spec.Stdout, spec.MergeStderr = out, true
	result := proc.Run(ctx, spec)
	r.t.Logf("ralph %s\n%s", strings.Join(args, " "), &out.text)
	if result.ExitCode != status || result.Swept > 0 {
		r.t.Fatalf("ralph %v and left %d processes; want status %d and none", result, result.Swept, status)
	}
	return out
}

// inOrder replies with each command in turn, and then ends the turn.
func inOrder(request modelserver.Request, commands ...string) modelserver.Reply {
	if next := len(request.Results); next < len(commands) {
		return modelserver.Reply{Shell: commands[next]}
	}
	return modelserver.Reply{Text: "My turn is over."}
}

// runOnce is a model that has one command run, and then ends its turn.
func runOnce(command string) modelserver.Script {
	return func(request modelserver.Request) modelserver.Reply { return inOrder(request, command) }
}
