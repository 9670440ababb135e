package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ui/demo"
)

func demoCommand() *cli.Command {
	return &cli.Command{
		Name:        "demo",
		Usage:       "watch a scripted run in a temporary repository; needs no agent and no key",
		Description: examples("ralph demo"),
		Before:      checkOperandCount,
		Action:      demoAction,
	}
}

func demoAction(c *cli.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	ctx, stop := interruptible(c.Context)
	defer stop()
	if err = demo.Run(ctx, self, c.App.Writer); err != nil && ctx.Err() != nil {
		return exitInterrupted
	}
	return err
}
