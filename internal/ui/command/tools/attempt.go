package tools

import (
	"errors"
	"fmt"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/tools/attempt"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func attemptCommand() *cli.Command {
	begin := "ralph tools attempt begin .omni/runs/login"
	log := "ralph tools attempt log progress.txt rejected 'No tests' --in .omni/runs/login/iteration-0 --story US-001 --verdict REJECTED"
	return &cli.Command{
		Name:        "attempt",
		Usage:       "give each attempt at a story a folder, and log its steps",
		Description: cmdline.Examples(begin, log),
		Subcommands: []*cli.Command{{
			Name: "begin", ArgsUsage: "FOLDER", Before: cmdline.CheckOperandCount, Action: beginAttempt,
			Usage:       "make the next FOLDER/iteration-N, and print its number and path",
			Description: cmdline.Examples(begin),
		}, {
			Name: "log", ArgsUsage: "FILE STEP NOTE", Before: cmdline.CheckOperandCount, Action: logAttempt,
			Usage:       "add a dated line to a log, and with a verdict write the attempt's status.json",
			Description: cmdline.Examples("ralph tools attempt log progress.txt init 'Four stories are open'", log),
			Flags: []cli.Flag{
				&cli.StringFlag{Name: "in", Usage: "the attempt's `FOLDER` (default: none, and the line says iteration=0)"},
				&cli.StringFlag{Name: "story", Usage: "the `ID` of what was attempted"},
				&cli.StringFlag{Name: "verdict", Usage: "end the attempt with this `WORD`"},
			},
		}},
	}
}

func beginAttempt(c *cli.Context) error {
	begun, err := attempt.Begin(c.Args().First())
	if err != nil {
		return err
	}
	return cmdline.PrintJSON(c.App.Writer, struct {
		job.Outcome
		attempt.Attempt
	}{job.Outcome{Summary: fmt.Sprint("iteration ", begun.Number)}, begun})
}

func logAttempt(c *cli.Context) error {
	current, err := attemptOf(c)
	if err != nil {
		return err
	}
	path, step, note, now := c.Args().Get(0), c.Args().Get(1), c.Args().Get(2), time.Now()
	if verdict := c.String("verdict"); verdict != "" {
		if err := current.End(c.String("story"), verdict, now); err != nil {
			return err
		}
	}
	if err := current.Log(path, step, note, now); err != nil {
		return err
	}
	return printSummary(c, "logged "+step+" in "+path)
}

func attemptOf(c *cli.Context) (attempt.Attempt, error) {
	switch {
	case c.String("in") != "":
		return attempt.At(c.String("in"))
	case c.String("verdict") != "":
		return attempt.Attempt{}, errors.New("a verdict goes in the attempt's folder: name it with --in")
	}
	return attempt.Attempt{}, nil
}
