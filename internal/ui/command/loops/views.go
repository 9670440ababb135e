package loops

import (
	"errors"
	"strconv"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/command/views"
	"github.com/ralph/ralph/internal/ui/console"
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
	run, err := cmdline.Caller(c).Find(c.Args().First())
	if err != nil {
		return err
	}
	jobs, err := run.Jobs()
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return cmdline.PrintJSONArray(c.App.Writer, jobs)
	}
	table := [][]string{{"JOB", "BEGAN", "WORK", "OUTCOME"}}
	for _, j := range jobs {
		table = append(table, []string{strconv.Itoa(j.ID), j.Began.Local().Format(time.DateTime), j.Title(), j.Summary()})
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
		Action:      func(c *cli.Context) error { return views.ShowLogs(c, c.Args().First(), console.AllJobs, false) },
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
	run, err := cmdline.Caller(c).Find(c.Args().First())
	if err != nil {
		return err
	}
	if c.Bool("stat") {
		stat, err := run.DiffStat()
		return errors.Join(err, cmdline.PrintPlain(c, stat))
	}
	patch, err := run.Diff()
	return errors.Join(err, cmdline.PrintPatch(c, patch))
}
