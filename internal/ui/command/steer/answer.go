package steer

import (
	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/console"
)

// AnswerCommand is `ralph answer`.
func AnswerCommand() *cli.Command {
	return &cli.Command{
		Name:      "answer",
		Usage:     "answer the oldest open question of a run",
		ArgsUsage: "CHOICE [TEXT] | TEXT",
		Description: cmdline.Examples("ralph answer draft.approved", `ralph answer "Use PostgreSQL"`,
			"ralph answer --item intro draft.dropped"),
		Flags:  []cli.Flag{cmdline.LoopIDFlag(), &cli.StringFlag{Name: "item", Usage: "answer the question of the item `KEY`, or OUTER/KEY within another"}},
		Action: answerAction,
	}
}

func answerAction(c *cli.Context) error {
	run, err := cmdline.Caller(c).FindAsking(c.String("loop-id"))
	if err != nil {
		return err
	}
	receipt, err := run.Answer(ops.Reply{Item: c.String("item"), Words: c.Args().Slice()})
	if err != nil {
		return console.WithQuestion(err)
	}
	return cmdline.PrintPlain(c, console.Answered(run, receipt)+"\n")
}
