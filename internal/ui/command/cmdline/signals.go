package cmdline

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/sys/git"
)

// Interruptible ends a context on the signals that ask a program to go. It
// heeds nohup, and outlives a reader that closes its output.
func Interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	signals := []os.Signal{syscall.SIGINT, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(ctx, signals...)
	calm := context.AfterFunc(ctx, git.Hurry)
	return ctx, func() {
		calm()
		stop()
	}
}

// InterruptibleTool is the same for a helper, which ends on a hangup or a closed pipe.
func InterruptibleTool(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
}

// ExitInterrupted is the status after Ctrl-C.
var ExitInterrupted = ExitStatus(eventloop.Interrupted.ExitCode())
