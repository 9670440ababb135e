package loops

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/command/steer"
)

func loopsStopCommand() *cli.Command {
	return &cli.Command{
		Name:        "stop",
		Usage:       "stop a run when its running work ends",
		ArgsUsage:   "[ID]",
		Description: cmdline.Examples("ralph loops stop calm-otter --force"),
		Flags:       []cli.Flag{cmdline.Toggle("force", "interrupt the running work, and wait until the run has ended", "now")},
		Before:      cmdline.CheckOperandCount,
		Action:      func(c *cli.Context) error { return steer.StopRun(c, c.Args().First(), c.Bool("force")) },
	}
}

func loopsResumeCommand() *cli.Command {
	return &cli.Command{
		Name:        "resume",
		Usage:       "end a live run's pause, or its suspension by a hook",
		ArgsUsage:   "[ID]",
		Description: cmdline.Examples("ralph loops resume calm-otter"),
		Before:      cmdline.CheckOperandCount,
		Action: func(c *cli.Context) error {
			err := steer.ResumeRun(c, c.Args().First())
			if ended, ok := errors.AsType[*ops.NotLiveError](err); ok {
				return fmt.Errorf("the run %s is not live; go on with `ralph run --continue%s`", ended.ID, workspace.Selector(ended.ID))
			}
			return err
		},
	}
}
