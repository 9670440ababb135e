package setup

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/demo"
)

// DemoCommand is `ralph demo`.
func DemoCommand() *cli.Command {
	return &cli.Command{
		Name:        "demo",
		Usage:       "watch a scripted run in a temporary repository; needs no agent and no key",
		Description: cmdline.Examples("ralph demo"),
		Before:      cmdline.CheckOperandCount,
		Action:      demoAction,
	}
}

func demoAction(c *cli.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	ctx, stop := cmdline.Interruptible(c.Context)
	defer stop()
	if err = demo.Run(ctx, self, c.App.Writer); err != nil && ctx.Err() != nil {
		return cmdline.ExitInterrupted
	}
	return err
}
