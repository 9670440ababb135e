package steer

import (
	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/console"
)

// StopCommand is `ralph stop`.
func StopCommand() *cli.Command {
	return &cli.Command{
		Name:        "stop",
		Usage:       "stop the run when its running work ends, so that it can be continued",
		Description: cmdline.Examples("ralph stop", "ralph stop --now"),
		Flags:       []cli.Flag{cmdline.LoopIDFlag(), cmdline.Toggle("now", "interrupt the running work, and wait until the run has ended")},
		Before:      cmdline.NoArguments,
		Action:      func(c *cli.Context) error { return StopRun(c, c.String("loop-id"), c.Bool("now")) },
	}
}

// StopRun stops the run whose id holds the text, or by default the live one.
func StopRun(c *cli.Context, id string, now bool) error {
	return act(c, id, func(run ops.Run) (string, error) {
		stopped, err := run.Stop(c.Context, now)
		return console.Stopped(run, stopped), err
	})
}

// PauseCommand is `ralph pause`.
func PauseCommand() *cli.Command {
	return &cli.Command{
		Name:        "pause",
		Usage:       "let the running work end, and start no more until ralph resume",
		Description: cmdline.Examples("ralph pause"),
		Flags:       []cli.Flag{cmdline.LoopIDFlag()},
		Before:      cmdline.NoArguments,
		Action: func(c *cli.Context) error {
			return act(c, c.String("loop-id"), func(run ops.Run) (string, error) {
				already, err := run.Pause(c.Context)
				return console.Paused(run, already), err
			})
		},
	}
}

// ResumeRun lets the live run whose id holds the text go on.
func ResumeRun(c *cli.Context, id string) error {
	return act(c, id, func(run ops.Run) (string, error) {
		resumed, err := run.Resume(c.Context)
		return console.Resumed(run, resumed), err
	})
}

// RetryCommand is `ralph retry`.
func RetryCommand() *cli.Command {
	return &cli.Command{
		Name:        "retry",
		Usage:       "stop waiting for a provider, and try it now",
		Description: cmdline.Examples("ralph retry"),
		Flags:       []cli.Flag{cmdline.LoopIDFlag()},
		Action:      retryAction,
	}
}

func retryAction(c *cli.Context) error {
	cmdline.HeedRunOperand(c)
	return act(c, c.String("loop-id"), func(run ops.Run) (string, error) {
		receipt, err := run.Retry(c.Context)
		return console.Retried(run, receipt), err
	})
}

// act asks something of the run whose id holds the text, and prints what came of it.
func act(c *cli.Context, id string, ask func(ops.Run) (string, error)) error {
	run, err := cmdline.Caller(c).Find(id)
	if err != nil {
		return err
	}
	outcome, err := ask(run)
	if err != nil {
		return err
	}
	return cmdline.PrintPlain(c, outcome+"\n")
}
