//go:build e2e

package e2e

import (
	"context"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/ralph/ralph/internal/dev/modelserver"
)

// hang is a model that runs hang.sh, and has no more to say if the CLI tires of waiting for it.
func hang(request modelserver.Request) modelserver.Reply {
	return modelserver.Reply{Shell: "sh hang.sh", Stall: len(request.Results) > 0}
}

// whenHanging calls then once hang.sh and its child are running.
func (r *rig) whenHanging(ctx context.Context, then func()) {
	r.write("hang.sh", "sleep 1000 & echo $! $$ >new; mv new pids; exec sleep 999")
	go func() {
		r.await(ctx, "pids")
		then()
	}()
}

func (r *rig) checkHangEnded() {
	r.t.Helper()
	for word := range strings.FieldsSeq(r.read("pids")) {
		if pid, _ := strconv.Atoi(word); syscall.Kill(pid, 0) == nil {
			r.t.Errorf("process %d is still running", pid)
		}
	}
}

// Every CLI starts its commands in a new session, and several leak them.
func TestCtrlCInAShellCommand(t *testing.T) {
	t.Parallel()
	eachAgent(t, func(t *testing.T, cli string) {
		var resumed atomic.Bool
		var sent bool
		r := newRig(t, func(request modelserver.Request) modelserver.Reply {
			if resumed.Load() {
				return completeOnce(&sent)
			}
			return hang(request)
		})
		ctx, ctrlC := context.WithCancel(t.Context())
		defer ctrlC()
		r.whenHanging(ctx, ctrlC)
		out := r.ralph(ctx, 130, r.oneHatRun(cli)...)
		out.shows(`Next: ralph run --continue`)
		r.checkHangEnded()
		if cli == claude.name {
			out.shows(`Iterations: .*\$0\.0*[1-9]`)
		}
		resumed.Store(true)
		out = r.ralph(t.Context(), 0, "run", "--continue")
		out.shows(`Iterations: 1,`)
		if cli == claude.name { // The others may not have printed their first call yet.
			out.shows(`resuming the conversation`)
		}
	})
}
