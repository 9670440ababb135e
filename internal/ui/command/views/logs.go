package views

import (
	"bufio"
	"errors"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/console"
	"github.com/ralph/ralph/internal/view/history"
)

// LogsCommand is `ralph logs`.
func LogsCommand() *cli.Command {
	return &cli.Command{
		Name:        "logs",
		Usage:       "show an iteration's prompt and output, with the commands and gates that followed it",
		ArgsUsage:   "[ITERATION]",
		Description: cmdline.Examples("ralph logs", "ralph logs 3 --prompt", "ralph logs --follow", "ralph logs --job 12 --raw"),
		Flags: LogFlags(cmdline.Toggle("all", "show every iteration"), cmdline.LoopIDFlag(),
			&cli.IntFlag{Name: "job", Usage: "show only the job `ID`, as `ralph loops history` numbers them", DefaultText: "none"}),
		Action: logsAction,
	}
}

// LogFlags are the flags that ShowLogs reads, with the command's own.
func LogFlags(more ...cli.Flag) []cli.Flag {
	return append([]cli.Flag{
		cmdline.Toggle("follow", "go on, from turn to turn, until the run ends", "f"),
		cmdline.Toggle("prompt", "show prompts, and output only with --output"),
		cmdline.Toggle("output", "show output, and prompts only with --prompt"),
		cmdline.Toggle("raw", "give standard output, or the prompt, just as it is stored"),
	}, more...)
}

func logsAction(c *cli.Context) error {
	choose := console.LastTurn
	switch {
	case c.NArg() > 1 || c.Args().Present() && (c.IsSet("job") || c.Bool("all")) || c.IsSet("job") && c.Bool("all"):
		return errors.New("give one iteration, or --job, or --all")
	case c.Bool("all"):
		choose = console.AllJobs
	case c.IsSet("job"):
		choose = console.OneJob(c.Int("job"))
	case c.Args().Present():
		n, err := cmdline.ParseIteration(c.Args().First())
		if err != nil {
			return err
		}
		choose = console.OfIteration(n, c.Bool("follow"))
	}
	return ShowLogs(c, c.String("loop-id"), choose, !c.Bool("all"))
}

// ShowLogs prints the logs of the chosen jobs of a run.
func ShowLogs(c *cli.Context, id string, choose console.JobChoice, withPrompts bool) error {
	run, err := cmdline.Caller(c).Find(id)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(c.App.Writer)
	printer := &console.LogPrinter{
		Run: run.Run, Out: out, Raw: c.Bool("raw"), Terminal: cmdline.IsTerminal(os.Stdout),
		Prompts: c.Bool("prompt") || withPrompts && !c.Bool("output") && !c.Bool("follow") && !c.Bool("raw"),
		Output:  c.Bool("output") || !c.Bool("prompt"),
	}
	var story history.Story
	var failure error
	err = run.Follow(c.Context, story.Add, func(r *history.Run) bool {
		jobs, err := choose(story.Jobs)
		printer.Add(jobs)
		// Nothing else reads these, so a long watch need not keep them.
		story.Jobs, story.Events, choose = nil, nil, console.AllJobs
		more := c.Bool("follow") && r.Live
		failure = errors.Join(err, printer.Print(!more), out.Flush())
		return more && failure == nil
	})
	return errors.Join(err, failure)
}
