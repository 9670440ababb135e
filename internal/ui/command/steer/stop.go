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
