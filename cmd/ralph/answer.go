package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
)

func answerCommand() *cli.Command {
	return &cli.Command{
		Name:      "answer",
		Usage:     "answer the oldest open question of a run",
		ArgsUsage: "CHOICE [TEXT] | TEXT",
		Description: examples("ralph answer draft.approved", `ralph answer "Use PostgreSQL"`,
			"ralph answer --item intro draft.dropped"),
		Flags:  []cli.Flag{loopIDFlag(), &cli.StringFlag{Name: "item", Usage: "answer the question of the item `KEY`"}},
		Action: answerAction,
	}
}

func answerAction(c *cli.Context) error {
	if err := refuseAgents("answer a question"); err != nil {
		return err
	}
	w, run, err := findRun(c.String("loop-id"))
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
