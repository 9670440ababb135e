package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/ralph/ralph/internal/ops"
)

// printed is what came of a command.
type printed struct {
	stdout, stderr string
	// failure is set unless it exited 0.
	failure error
}

// ralph runs a command of this program, with no input and no terminal. The end of
// ctx is its Ctrl-C, after which it has a while to end its tests and remove its copies.
func ralph(ctx context.Context, words ...[]string) printed {
	const grace = 30 * time.Second
	self, err := os.Executable()
	if err != nil {
		return printed{failure: err}
	}
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, self, slices.Concat(words...)...)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = &stdout, &stderr, &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, grace
	err = cmp.Or(cmd.Run(), ctx.Err())
	p := printed{stdout: strings.TrimSpace(stdout.String()), stderr: strings.TrimSpace(stderr.String())}
	if p.failure = err; err != nil && cmd.ProcessState != nil {
		p.failure = ops.LastWords(p.stderr, cmd.ProcessState.ExitCode())
	}
	return p
}

// decode reads a verdict. One that is against the work is no error, though the command exits 1.
func (p printed) decode(verdict any) error {
	if err := json.Unmarshal([]byte(p.stdout), verdict); err != nil {
		return cmp.Or(p.failure, err)
	}
	return nil
}

// flag joins each value to the name, so that none can pass for a flag itself.
func flag(name string, values ...string) (words []string) {
	for _, value := range values {
		if value != "" {
			words = append(words, "--"+name+"="+value)
		}
	}
	return words
}

func toggle(name string, on bool) []string {
	if on {
		return []string{"--" + name}
	}
	return nil
}
