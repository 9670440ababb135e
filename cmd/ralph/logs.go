package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/history"
	"github.com/ralph/ralph/internal/logs"
)

func logsCommand() *cli.Command {
	return &cli.Command{
		Name:        "logs",
		Usage:       "show an iteration's prompt and output, with the commands and gates that followed it",
		ArgsUsage:   "[ITERATION]",
		Description: examples("ralph logs", "ralph logs 3 --prompt", "ralph logs --follow", "ralph logs --job 12 --raw"),
		Flags: logFlags(toggle("all", "show every iteration"), loopIDFlag(),
			&cli.IntFlag{Name: "job", Usage: "show only the job `ID`, as `ralph loops history` numbers them", DefaultText: "none"}),
		Action: logsAction,
	}
}

func logFlags(more ...cli.Flag) []cli.Flag {
	return append([]cli.Flag{
		toggle("follow", "go on, from turn to turn, until the run ends", "f"),
		toggle("prompt", "show prompts, and output only with --output"),
		toggle("output", "show output, and prompts only with --prompt"),
		toggle("raw", "give standard output, or the prompt, just as it is stored"),
	}, more...)
}

// A jobChoice picks from the jobs that a run has when the command starts.
type jobChoice func([]*history.Job) ([]*history.Job, error)

func logsAction(c *cli.Context) error {
	choose := lastJobs
	switch {
	case c.NArg() > 1 || c.Args().Present() && (c.IsSet("job") || c.Bool("all")) || c.IsSet("job") && c.Bool("all"):
		return errors.New("give one iteration, or --job, or --all")
	case c.Bool("all"):
		choose = allJobs
	case c.IsSet("job"):
		choose = oneJob(c.Int("job"))
	case c.Args().Present():
		n, err := parseIteration(c.Args().First())
		if err != nil {
			return err
		}
		choose = jobsOf(n, c.Bool("follow"))
	}
	return showLogs(c, c.String("loop-id"), choose, !c.Bool("all"))
}

func allJobs(jobs []*history.Job) ([]*history.Job, error) { return jobs, nil }

// lastJobs picks the last turn that really ran, what came after it, and whatever is running.
func lastJobs(jobs []*history.Job) (chosen []*history.Job, _ error) {
	for _, j := range jobs {
		if j.Kind == history.Turn && !j.Ended.Equal(j.Began) {
			chosen = slices.DeleteFunc(chosen, func(earlier *history.Job) bool { return earlier.Outcome != history.Working })
		}
		chosen = append(chosen, j)
	}
	return chosen, nil
}

func oneJob(id int) jobChoice {
	return func(jobs []*history.Job) ([]*history.Job, error) {
		at := slices.IndexFunc(jobs, func(j *history.Job) bool { return j.ID == id })
		if at < 0 {
			return nil, fmt.Errorf("the run has no job %d; `ralph loops history` lists them", id)
		}
		return jobs[at : at+1], nil
	}
}

func jobsOf(iteration int, andLater bool) jobChoice {
	return func(jobs []*history.Job) (chosen []*history.Job, _ error) {
		last := 0
		for _, j := range jobs {
			if last = max(last, j.Iteration); j.Iteration == iteration || andLater && j.Iteration > iteration {
				chosen = append(chosen, j)
			}
		}
		if len(chosen) == 0 {
			return nil, fmt.Errorf("the run has no iteration %d; its last is %d", iteration, last)
		}
		return chosen, nil
	}
}

func showLogs(c *cli.Context, id string, choose jobChoice, withPrompts bool) error {
	w, run, err := findRun(id)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(c.App.Writer)
	printer := &logs.Printer{
		Run: run, Out: out, Raw: c.Bool("raw"), Terminal: isTerminal(os.Stdout),
		Prompts: c.Bool("prompt") || withPrompts && !c.Bool("output") && !c.Bool("follow") && !c.Bool("raw"),
		Output:  c.Bool("output") || !c.Bool("prompt"),
	}
	var story history.Story
	var failure error
	err = history.Follow(c.Context, w, run, story.Add, func(r *history.Run) bool {
		jobs, err := choose(story.Jobs)
		for _, job := range jobs {
			printer.Add(job)
		}
		// Nothing else reads these, so a long watch need not keep them.
		story.Jobs, story.Events, choose = nil, nil, allJobs
		more := c.Bool("follow") && r.Live
		failure = errors.Join(err, printer.Print(!more), out.Flush())
		return more && failure == nil
	})
	return errors.Join(err, failure)
}
