package main

import (
	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
)

func stopCommand() *cli.Command {
	return &cli.Command{
		Name:        "stop",
		Usage:       "stop the run when its running work ends, so that it can be continued",
		Description: examples("ralph stop", "ralph stop --now"),
		Flags:       []cli.Flag{loopIDFlag(), toggle("now", "interrupt the running work, and wait until the run has ended")},
		Before:      noArguments,
		Action:      func(c *cli.Context) error { return stopRun(c, c.String("loop-id"), c.Bool("now")) },
	}
}

// stopRun stops the run whose id holds the text, or by default the live one.
func stopRun(c *cli.Context, id string, now bool) error {
	return controlRun(c, id, "stop a run", func(r ops.Remote) (string, error) { return r.Stop(c.Context, now) })
}
