package run

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/command/steer"
)

// ResumeCommand is `ralph resume`.
func ResumeCommand() *cli.Command {
	return &cli.Command{
		Name:  "resume",
		Usage: "end a pause, a hook's suspension or a wait for a provider",
		Description: "With no live run this is a deprecated spelling of `ralph run --continue`, and takes its flags.\n\n" +
			cmdline.Examples("ralph resume"),
		Flags:  Command().Flags,
		Action: resumeAction,
	}
}

func resumeAction(c *cli.Context) error {
	if !hasBackendArgs() {
		cmdline.HeedRunOperand(c)
	}
	err := steer.ResumeRun(c, c.String("loop-id"))
	if _, notLive := errors.AsType[*ops.NotLiveError](err); !notLive {
		return err
	}
	if run := c.String("loop-id"); run != "" && run == c.Args().First() && !hasBackendArgs() {
		return fmt.Errorf("that run is not live; `ralph run --continue --loop-id %s` goes on with it", run)
	}
	if err := c.Set("continue", "true"); err != nil {
		return err
	}
	cmdline.Notify("no run is live, so this is `ralph run --continue`, which is the spelling to use")
	return runAction(c)
}
