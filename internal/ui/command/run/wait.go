package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/console"
)

// exitTimeout is timeout(1)'s status, which no run ends with.
const exitTimeout = cmdline.ExitStatus(124)

// WaitCommand is `ralph wait`.
func WaitCommand() *cli.Command {
	return &cli.Command{
		Name:      "wait",
		Usage:     "wait for a run, the queue or an entry of it to end, and exit as it did",
		ArgsUsage: "[ID]",
		Description: "If the time runs out first, the exit status is 124, and the run goes on.\n\n" +
			cmdline.Examples("ralph wait", "ralph wait 221501 --timeout 600"),
		Flags:  []cli.Flag{cmdline.LoopIDFlag(), cmdline.DurationFlag("timeout", "give up after `SECONDS`", 0)},
		Before: cmdline.CheckOperandCount,
		Action: waitAction,
	}
}

func waitAction(c *cli.Context) error {
	awaited, err := cmdline.Caller(c).FindAwaitable(cmp.Or(c.Args().First(), c.String("loop-id")))
	if err != nil {
		return err
	}
	ctx := c.Context
	if limit := c.Duration("timeout"); limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	ended, err := awaited.Wait(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		if run, ok := awaited.(ops.Run); ok {
			cmdline.Notify(goesOn(run))
		} else {
			cmdline.Notify("the work goes on; see `ralph queue list`")
		}
		return exitTimeout
	} else if err != nil {
		return err
	}
	if err := cmdline.PrintPlain(c, fmt.Sprintf("%s\nNext: %s\n", console.Headline(ended.Ending), ended.Next)); err != nil {
		return err
	}
	return cmdline.ExitStatus(ended.Reason.ExitCode())
}
