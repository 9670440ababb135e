//go:build e2e

package e2e

import (
	"context"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/ralph/ralph/internal/modelserver"
	"github.com/ralph/ralph/internal/proc"
)

// unattended runs each CLI by itself, without ralph. claude gets an allowlist
// because it refuses to skip permissions as root.
var unattended = map[string]string{
	"claude":   "claude -p --permission-mode dontAsk --allowedTools Bash",
	"codex":    "codex exec --dangerously-bypass-approvals-and-sandbox",
	"gemini":   "gemini --approval-mode yolo --skip-trust",
	"opencode": "opencode run --auto",
	"copilot":  "copilot --allow-all",
	"qwen":     "qwen --approval-mode yolo",
	"pi":       "pi -p",
}

// runOnce is a model that has one command run, and then says so.
func runOnce(command string) modelserver.Script {
	return func(request modelserver.Request) modelserver.Reply {
		if len(request.Results) == 0 {
			return modelserver.Reply{Text: "Running it.", Shell: command}
		}
		return modelserver.Reply{Text: "All finished."}
	}
}

func (r *rig) bare(cli, prompt string) proc.Spec {
	spec := r.command(strings.Fields(unattended[cli])...)
	spec.Stdin = []byte(prompt)
	return spec
}

func TestEachCLIRunsAShellCommand(t *testing.T) {
	eachAgent(t, func(t *testing.T, cli string) {
		r := newRig(t, runOnce("echo proof | tr a-z A-Z | tee made.txt"))
		result := proc.Run(t.Context(), r.bare(cli, "Make the file."))
		if !result.OK() || !strings.Contains(result.Tail, "All finished.") {
			t.Fatalf("%v:\n%s", result, result.Tail)
		}
		if got := r.read("made.txt"); got != "PROOF\n" {
			t.Errorf("the command wrote %q", got)
		}
		if got := r.must("git", "status", "--porcelain"); got != "?? made.txt\n" {
			t.Errorf("the CLI left these changes:\n%s", got)
		}
		requests := r.model.Requests()
		if len(requests) != 2 {
			t.Fatalf("the model was asked %d times, want 2", len(requests))
		}
		last := requests[1]
		if last.CLI != cli || !strings.Contains(last.Prompt, "Make the file.") || !strings.Contains(last.Results[0], "PROOF") {
			t.Errorf("the model last saw %+v", last)
		}
	})
}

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
func TestStoppingACLIEndsItsCommands(t *testing.T) {
	eachAgent(t, func(t *testing.T, cli string) {
		r := newRig(t, hang)
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		r.whenHanging(ctx, interrupt)
		if result := proc.Run(ctx, r.bare(cli, "Hang.")); result.Stopped != proc.Cancelled {
			t.Fatalf("%v:\n%s", result, result.Tail)
		}
		r.checkHangEnded()
	})
}
