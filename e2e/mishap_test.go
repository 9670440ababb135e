//go:build e2e

package e2e

import (
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ralph/ralph/internal/dev/modelserver"
)

// failingUntil is a model that answers with an error until all is well, and then completes the run.
func failingUntil(well *atomic.Bool, failure modelserver.Failure) modelserver.Script {
	return func(request modelserver.Request) modelserver.Reply {
		if !well.Load() {
			return modelserver.Reply{Fail: failure}
		}
		return inOrder(request, complete)
	}
}

func TestARefusedLoginStopsTheRunEarly(t *testing.T) {
	t.Parallel()
	message := map[string]string{"claude": "401: authentication_failed", "codex": "401 Unauthorized", "gemini": "invalid authentication credentials"}
	eachMainAgent(t, func(t *testing.T, cli string) {
		var loggedIn atomic.Bool
		r := newRig(t, failingUntil(&loggedIn, modelserver.Unauthorized))
		r.ralph(t.Context(), 1, r.oneHatRun(cli)...).shows(`Stopped.*`+cli+`.*`+message[cli], `Iterations: 0,`)
		// Left to themselves, claude asks 11 times and codex 6.
		if asked := len(r.model.Requests()); asked > 5 {
			t.Errorf("the provider was asked %d times", asked)
		}
		loggedIn.Store(true)
		r.ralph(t.Context(), 0, "run", "--continue").shows(`Iterations: 1,`)
	})
}

func TestAnOverloadIsWaitedOut(t *testing.T) {
	t.Parallel()
	eachMainAgent(t, func(t *testing.T, cli string) {
		var passed atomic.Bool
		r := newRig(t, failingUntil(&passed, modelserver.Overloaded))
		// It outlasts the CLI's own retries, so that ralph has to wait.
		r.watch = func(text string) { passed.Store(strings.Contains(text, "waiting for "+cli)) }
		r.ralph(t.Context(), 0, r.oneHatRun(cli)...).shows(`: overload: `, `Iterations: 1,`)
	})
}

func TestClaudeAsRootStopsTheRunWithTheCure(t *testing.T) {
	t.Parallel()
	needMainAgents(t)
	if os.Geteuid() != 0 {
		t.Skip("claude refuses only root")
	}
	r := newRig(t, runOnce(complete))
	r.write("ralph.yml", oneHat)
	r.ralph(t.Context(), 1, "run", "-p", "Do it.", "-b", "claude").shows(`(?s)Stopped.*root.*cli.permissions: allowlist`, `Iterations: 0,`)
	if asked := len(r.model.Requests()); asked > 0 {
		t.Errorf("the model was asked %d times", asked)
	}
	r.ralph(t.Context(), 0, "run", "--continue", "-c", "cli.permissions=allowlist")
}
