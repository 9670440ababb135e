package steer

import (
	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func PauseCommand() *cli.Command {
	return &cli.Command{
		Name:        "pause",
		Usage:       "let the running work end, and start no more until ralph resume",
		Description: cmdline.Examples("ralph pause"),
		Flags:       []cli.Flag{cmdline.LoopIDFlag()},
		Before:      cmdline.NoArguments,
		Action: func(c *cli.Context) error {
			return cmdline.ControlRun(c, c.String("loop-id"), "pause a run", func(r ops.Remote) (string, error) { return r.Pause(c.Context) })
		},
	}
}

// ResumeRun lets the live run whose id holds the text go on.
func ResumeRun(c *cli.Context, id string) error {
	return cmdline.ControlRun(c, id, "resume a run", func(r ops.Remote) (string, error) { return r.Resume(c.Context) })
}
