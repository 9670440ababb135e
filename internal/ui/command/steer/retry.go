package steer

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/view/history"
)

func RetryCommand() *cli.Command {
	return &cli.Command{
		Name:        "retry",
		Usage:       "stop waiting for a provider, and try it now",
		Description: cmdline.Examples("ralph retry"),
		Flags:       []cli.Flag{cmdline.LoopIDFlag()},
		Action:      retryAction,
	}
}

func retryAction(c *cli.Context) error {
	w, run, err := cmdline.FindRun(c.String("loop-id"))
	if err != nil {
		return err
	}
	past, err := history.Load(w, run, nil)
	if err != nil {
		return err
	}
	if past.State() == history.Completed {
		return errors.New("the run is over, and waits for nothing")
	}
	if err := run.Inbox().Send(journal.Input{RetryNow: &eventloop.RetryNow{}}); err != nil {
		return err
	}
	fmt.Fprintln(c.App.Writer, "Any wait for a provider is lifted."+ops.Remote{Workspace: w, Run: run}.UntilContinued())
	return nil
}
