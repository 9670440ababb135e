package steer

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// GuidanceCommand is `ralph guidance`.
func GuidanceCommand() *cli.Command {
	return &cli.Command{
		Name:        "guidance",
		Usage:       "list the guidance and answers that every later turn is shown, or withdraw some",
		Description: cmdline.Examples("ralph guidance", "ralph guidance --withdraw 2", "ralph guidance --withdraw 1,3"),
		Flags: []cli.Flag{
			cmdline.LoopIDFlag(),
			&cli.StringSliceFlag{Name: "withdraw", Usage: "take number `N` of the list out of later prompts"},
		},
		Before: func(c *cli.Context) error {
			if c.Args().Present() {
				return fmt.Errorf("`ralph guidance` takes no text; to give guidance: ralph emit %s TEXT", eventloop.TopicGuidance)
			}
			return nil
		},
		Action: func(c *cli.Context) error {
			if c.IsSet("withdraw") {
				return withdraw(c)
			}
			return listGuidance(c)
		},
	}
}

func listGuidance(c *cli.Context) error {
	g, err := cmdline.Caller(c).Guidance(c.String("loop-id"))
	switch {
	case err != nil:
		return err
	case len(g.Advice) == 0:
		cmdline.Notify("no guidance stands")
	case g.To == ops.ToNextRun:
		cmdline.Notify("no run is under way; the next one will get this")
	}
	var list strings.Builder
	for i, a := range g.Advice {
		fmt.Fprintf(&list, "%d. %s\n", i+1, describeAdvice(a))
	}
	return cmdline.PrintPlain(c, list.String())
}

func withdraw(c *cli.Context) error {
	var numbers []int
	for word := range strings.SplitSeq(strings.Join(c.StringSlice("withdraw"), ","), ",") {
		n, err := strconv.Atoi(strings.TrimSpace(word))
		if err != nil {
			return fmt.Errorf("--withdraw takes a number from the list that `ralph guidance` prints, not %q", word)
		}
		numbers = append(numbers, n)
	}
	g, err := cmdline.Caller(c).Withdraw(c.String("loop-id"), numbers)
	if err != nil {
		return err
	}
	var list strings.Builder
	for _, a := range g.Advice {
		fmt.Fprintf(&list, "Withdrawn: %s\n", describeAdvice(a))
	}
	return cmdline.PrintPlain(c, list.String())
}

func describeAdvice(a eventloop.Advice) string {
	const width = 80
	text := phrase.Hang(strings.TrimSpace(a.Text), "   ")
	if a.Question != "" {
		text += " (in answer to: " + plain.Line(a.Question, width) + ")"
	}
	return text
}
