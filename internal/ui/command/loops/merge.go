package loops

import (
	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/console"
)

func loopsMergeCommand() *cli.Command {
	return &cli.Command{
		Name:        "merge",
		Aliases:     []string{"retry"},
		Usage:       "merge a parallel run's branch into the checkout, if its gates pass there",
		ArgsUsage:   "ID",
		Description: cmdline.Examples("ralph loops merge calm-otter"),
		Flags:       []cli.Flag{cmdline.Toggle("force", "merge a run that has not completed")},
		Before:      cmdline.CheckOperandCount,
		Action:      mergeLoop,
	}
}

func loopsProcessCommand() *cli.Command {
	return &cli.Command{
		Name:        "process",
		Usage:       "make the merges that are queued",
		Description: cmdline.Examples("ralph loops process"),
		Action:      processMerges,
	}
}

func mergeLoop(c *cli.Context) error {
	ctx, stop := cmdline.Interruptible(c.Context)
	defer stop()
	return cmdline.Caller(c).Merge(ctx, c.Args().First(), c.Bool("force"), func(m ops.Merge) { printMerge(c, m) })
}

func processMerges(c *cli.Context) error {
	ctx, stop := cmdline.Interruptible(c.Context)
	defer stop()
	failed := false
	err := cmdline.Caller(c).MergeQueued(ctx, func(m ops.Merge) {
		failed = failed || m.Err != nil
		printMerge(c, m)
	})
	if err != nil {
		return err
	}
	if failed {
		return cmdline.ExitStatus(1)
	}
	return cmdline.PrintPlain(c, "No merge is queued now.\n")
}

// printMerge lets no closed terminal stop the other merges.
func printMerge(c *cli.Context, m ops.Merge) { _ = cmdline.PrintPlain(c, console.Merge(m)) }
