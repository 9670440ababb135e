package main

import (
	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
)

func pauseCommand() *cli.Command {
	return &cli.Command{
		Name:        "pause",
		Usage:       "let the running work end, and start no more until ralph resume",
		Description: examples("ralph pause"),
		Flags:       []cli.Flag{loopIDFlag()},
		Before:      noArguments,
		Action: func(c *cli.Context) error {
			return controlRun(c, c.String("loop-id"), "pause a run", func(r ops.Remote) (string, error) { return r.Pause(c.Context) })
		},
	}
}
