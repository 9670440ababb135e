package main

import (
	"cmp"
	"errors"
	"strconv"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/ui/console"
	"github.com/ralph/ralph/internal/view/history"
)

func loopsHistoryCommand() *cli.Command {
	return &cli.Command{
		Name:        "history",
		Usage:       "list a run's turns, commands and gates",
		ArgsUsage:   "[ID]",
		Description: examples("ralph loops history", "ralph loops history 0314-0926 --json"),
		Flags:       []cli.Flag{toggle("json", "print JSON")},
		Action:      loopsHistory,
	}
}

func loopsHistory(c *cli.Context) error {
	w, run, err := findRun(c.Args().First())
	if err != nil {
		return err
	}
	var story history.Story
	if _, err := history.Load(w, run, story.Add); err != nil {
		return err
	}
	if c.Bool("json") {
		return printJSONArray(c.App.Writer, story.Jobs)
	}
	table := [][]string{{"JOB", "BEGAN", "WORK", "OUTCOME"}}
	for _, j := range story.Jobs {
		table = append(table, []string{strconv.Itoa(j.ID), j.Began.Local().Format(time.DateTime), console.Title(j), console.Outcome(j)})
	}
	return printTable(c.App.Writer, table)
}

func loopsLogsCommand() *cli.Command {
	return &cli.Command{
		Name:        "logs",
		Usage:       "show all that a run's turns, commands and gates wrote",
		ArgsUsage:   "[ID]",
		Description: examples("ralph loops logs 0314-0926", "ralph loops logs primary --follow"),
		Flags:       logFlags(),
		Action:      func(c *cli.Context) error { return showLogs(c, c.Args().First(), console.All, false) },
	}
}

func loopsDiffCommand() *cli.Command {
	return &cli.Command{
		Name:        "diff",
		Usage:       "show how the files changed from a run's first snapshot to its last",
		ArgsUsage:   "[ID]",
		Description: examples("ralph loops diff", "ralph loops diff 0314-0926 --stat"),
		Flags:       []cli.Flag{toggle("stat", "count the changed lines of each file")},
		Action:      loopsDiff,
	}
}

func loopsDiff(c *cli.Context) error {
	w, run, err := findRun(c.Args().First())
	if err != nil {
		return err
	}
	var first, last string
	_, err = history.Load(w, run, func(step journal.Step) {
		if step.Tree != nil && step.Tree.Worktree == "" {
			last = step.Tree.Commit
			first = cmp.Or(first, last)
		}
	})
	switch {
	case err != nil:
		return err
	case first == "" || w.Repo == nil:
		return errors.New("the run has no snapshots to compare, because it worked outside git")
	case c.Bool("stat"):
		stat, err := w.Repo.DiffStat(first, last)
		return errors.Join(err, printPlain(c, stat))
	}
	diff, err := w.Repo.Diff(first, last)
	return errors.Join(err, printPatch(c, diff.Patch))
}
