package steer

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func AnswerCommand() *cli.Command {
	return &cli.Command{
		Name:      "answer",
		Usage:     "answer the oldest open question of a run",
		ArgsUsage: "CHOICE [TEXT] | TEXT",
		Description: cmdline.Examples("ralph answer draft.approved", `ralph answer "Use PostgreSQL"`,
			"ralph answer --item intro draft.dropped"),
		Flags:  []cli.Flag{cmdline.LoopIDFlag(), &cli.StringFlag{Name: "item", Usage: "answer the question of the item `KEY`"}},
		Action: answerAction,
	}
}

func answerAction(c *cli.Context) error {
	if err := cmdline.RefuseAgents("answer a question"); err != nil {
		return err
	}
	w, run, err := cmdline.FindRun(c.String("loop-id"))
	if err != nil {
		return err
	}
	remote := ops.Remote{Workspace: w, Run: run}
	if err := remote.AnswerOldest(c.String("item"), c.Args().Slice()); err != nil {
		return err
	}
	fmt.Fprintln(c.App.Writer, "Answered."+remote.UntilContinued())
	return nil
}
