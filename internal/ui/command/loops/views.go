package loops

import (
	"cmp"
	"errors"
	"strconv"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/command/views"
	"github.com/ralph/ralph/internal/ui/console"
	"github.com/ralph/ralph/internal/view/history"
)

func loopsHistoryCommand() *cli.Command {
	return &cli.Command{
		Name:        "history",
		Usage:       "list a run's turns, commands and gates",
		ArgsUsage:   "[ID]",
		Description: cmdline.Examples("ralph loops history", "ralph loops history 0314-0926 --json"),
		Flags:       []cli.Flag{cmdline.Toggle("json", "print JSON")},
		Action:      loopsHistory,
	}
}

func loopsHistory(c *cli.Context) error {
	w, run, err := cmdline.FindRun(c.Args().First())
	if err != nil {
		return err
	}
	var story history.Story
	if _, err := history.Load(w, run, story.Add); err != nil {
		return err
	}
	if c.Bool("json") {
		return cmdline.PrintJSONArray(c.App.Writer, story.Jobs)
	}
	table := [][]string{{"JOB", "BEGAN", "WORK", "OUTCOME"}}
	for _, j := range story.Jobs {
		table = append(table, []string{strconv.Itoa(j.ID), j.Began.Local().Format(time.DateTime), console.Title(j), console.Outcome(j)})
	}
	return cmdline.PrintTable(c.App.Writer, table)
}

func loopsLogsCommand() *cli.Command {
	return &cli.Command{
		Name:        "logs",
		Usage:       "show all that a run's turns, commands and gates wrote",
		ArgsUsage:   "[ID]",
		Description: cmdline.Examples("ralph loops logs 0314-0926", "ralph loops logs primary --follow"),
		Flags:       views.LogFlags(),
		Action:      func(c *cli.Context) error { return views.ShowLogs(c, c.Args().First(), console.All, false) },
	}
}

func loopsDiffCommand() *cli.Command {
	return &cli.Command{
		Name:        "diff",
		Usage:       "show how the files changed from a run's first snapshot to its last",
		ArgsUsage:   "[ID]",
		Description: cmdline.Examples("ralph loops diff", "ralph loops diff 0314-0926 --stat"),
		Flags:       []cli.Flag{cmdline.Toggle("stat", "count the changed lines of each file")},
		Action:      loopsDiff,
	}
}

func loopsDiff(c *cli.Context) error {
	w, run, err := cmdline.FindRun(c.Args().First())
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
		return errors.Join(err, cmdline.PrintPlain(c, stat))
	}
	diff, err := w.Repo.Diff(first, last)
	return errors.Join(err, cmdline.PrintPatch(c, diff.Patch))
}
