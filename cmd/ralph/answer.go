package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/console"
	"github.com/ralph/ralph/internal/control"
	"github.com/ralph/ralph/internal/history"
	"github.com/ralph/ralph/internal/journal"
	"github.com/ralph/ralph/internal/workspace"
)

func answerCommand() *cli.Command {
	return &cli.Command{
		Name:      "answer",
		Usage:     "answer the oldest open question of a run",
		ArgsUsage: "CHOICE [TEXT] | TEXT",
		Description: examples("ralph answer builder.retry", `ralph answer "Use PostgreSQL"`,
			"ralph answer --item auth section.skipped"),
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
	if err := sendAnswer(w, run, c.String("item"), c.Args().Slice()); err != nil {
		return err
	}
	fmt.Fprintln(c.App.Writer, "Answered."+control.Remote{Workspace: w, Run: run}.UntilContinued())
	return nil
}

func sendAnswer(w *workspace.Workspace, run workspace.Run, item string, words []string) error {
	// Messages come first: one that the run takes meanwhile is then in its journal.
	sent := run.Inbox().Messages()
	past, err := history.Load(w, run, nil)
	if err != nil {
		return err
	}
	open := slices.DeleteFunc(history.Unanswered(past.Loop.Status().Questions, sent), func(q eventloop.Question) bool {
		return item != "" && q.Item != item
	})
	if len(open) == 0 {
		return errors.New("no question is open; to steer the run, use `ralph emit human.guidance TEXT`")
	}
	answer := control.AnswerFrom(open[0], words)
	if err := open[0].Check(answer); err != nil {
		return fmt.Errorf("%w\n%s", err, console.Question(open[0]))
	}
	return run.Inbox().Send(journal.Input{Answer: &answer})
}
