package main

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/engine/detach"
	"github.com/ralph/ralph/internal/ops"
)

func resumeCommand() *cli.Command {
	return &cli.Command{
		Name:  "resume",
		Usage: "end a pause, a hook's suspension or a wait for a provider",
		Description: "With no live run this is a deprecated spelling of `ralph run --continue`, and takes its flags.\n\n" +
			examples("ralph resume"),
		Flags:  runCommand().Flags,
		Action: resumeAction,
	}
}

func resumeAction(c *cli.Context) error {
	err := resumeRun(c, c.String("loop-id"))
	if _, notLive := errors.AsType[*ops.NotLiveError](err); !notLive {
		return err
	}
	if err := c.Set("continue", "true"); err != nil {
		return err
	}
	if detach.Self() == nil {
		notify("no run is live, so this is `ralph run --continue`, which is the spelling to use")
	}
	return runAction(c)
}

// resumeRun lets the live run whose id holds the text go on.
func resumeRun(c *cli.Context, id string) error {
	return controlRun(c, id, "resume a run", func(r ops.Remote) (string, error) { return r.Resume(c.Context) })
}
