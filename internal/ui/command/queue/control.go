package queue

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/console"
)

func removeCommand() *cli.Command {
	return &cli.Command{
		Name:            "remove",
		Usage:           "take entries out, and keep their branches, their runs and all their work",
		ArgsUsage:       "ID... | --done",
		Description:     cmdline.Examples("ralph queue remove login", "ralph queue remove --done"),
		HideHelpCommand: true,
		Before:          idsOr("done"),
		Flags:           []cli.Flag{cmdline.Toggle("done", "remove every entry that is done")},
		Action:          removeAction,
	}
}

// idsOr demands operands, or else the flag that stands for them.
func idsOr(flag string) cli.BeforeFunc {
	return func(c *cli.Context) error {
		if c.Args().Present() == c.Bool(flag) {
			return cmdline.OperandsError(c)
		}
		return nil
	}
}

func removeAction(c *cli.Context) error {
	all, err := cmdline.Caller(c).RemoveEntries(c.Context, c.Args().Slice())
	if len(all) == 0 && err == nil {
		return cmdline.PrintPlain(c, "No entry is done.\n")
	}
	return errors.Join(err, cmdline.PrintPlain(c, console.Removed(all)))
}

func retryCommand() *cli.Command {
	return &cli.Command{
		Name:            "retry",
		Usage:           "queue failed entries again, to go on from where they stopped",
		ArgsUsage:       "ID... | --failed",
		Description:     cmdline.Examples("ralph queue retry login", "ralph queue retry --failed"),
		HideHelpCommand: true,
		Before:          idsOr("failed"),
		Flags:           []cli.Flag{cmdline.Toggle("failed", "retry every entry that has failed")},
		Action:          retryAction,
	}
}

func retryAction(c *cli.Context) error {
	ids, err := cmdline.Caller(c).RetryEntries(c.Args().Slice())
	if err != nil {
		return err
	} else if len(ids) == 0 {
		return cmdline.PrintPlain(c, "No entry has failed.\n")
	}
	return printWithNext(c, fmt.Sprintf("Queued again: %s. ", strings.Join(ids, ", ")))
}

// printWithNext follows a text with how the queue, as it now is, goes on.
func printWithNext(c *cli.Context, text string) error {
	q, _ := cmdline.Caller(c).Queue() // what was asked for is done, even if the advice is the plain one
	return cmdline.PrintPlain(c, text+console.QueueNext(q)+"\n")
}

func stopCommand() *cli.Command {
	return &cli.Command{
		Name:        "stop",
		Usage:       "stop the queue after its running turns",
		Description: cmdline.Examples("ralph queue stop", "ralph queue stop --now"),
		Before:      cmdline.CheckOperandCount,
		Flags:       []cli.Flag{cmdline.Toggle("now", "interrupt the running work, and wait until the queue has ended")},
		Action:      stopAction,
	}
}

func stopAction(c *cli.Context) error {
	switch err := cmdline.Caller(c).StopQueue(c.Context, c.Bool("now")); {
	case errors.Is(err, ops.ErrQueueIdle):
		return cmdline.PrintPlain(c, "The queue is not running.\n")
	case err != nil:
		return err
	case c.Bool("now"):
		return printWithNext(c, "The queue has stopped. ")
	}
	return cmdline.PrintPlain(c, "The queue stops after its running turns; --now interrupts them.\n")
}
