package steer

import (
	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/console"
)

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
