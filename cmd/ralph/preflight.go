package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/engine/preflight"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/text/phrase"
)

func preflightCommand() *cli.Command {
	return &cli.Command{
		Name:        "preflight",
		Usage:       "find what would go wrong with a run, before a token is spent",
		Description: examples("ralph preflight -H hats/greenfield.yml --rehearse", "ralph preflight --strict --check config --format json"),
		Flags: workflowFlags(
			formatFlag("human", "json"),
			toggle("strict", "fail on a warning too"),
			toggle("rehearse", "in a scratch copy, run each gate and give each backend one tiny turn, which costs a little"),
			&cli.StringSliceFlag{Name: "check", Usage: "make only the check `NAME`: " + strings.Join(preflight.Names(), ", ")},
			backendFlag("check as if run with the agent CLI `NAME`"),
		),
		Action: preflightAction,
	}
}

func preflightAction(c *cli.Context) error {
	subject, err := preflightSubject(c)
	if err != nil {
		return err
	}
	report, err := preflight.Run(subject, c.StringSlice("check"), c.Bool("strict"))
	if err != nil {
		return err
	}
	if c.Bool("rehearse") {
		if err := rehearse(c, subject, &report); err != nil {
			return err
		}
	}
	return printPreflight(c, report)
}

func rehearse(c *cli.Context, subject preflight.Subject, report *preflight.Report) error {
	if report.Failures > 0 {
		notify("there is no rehearsal until the other checks pass")
		return nil
	}
	ctx, stop := interruptible(c.Context)
	defer stop()
	results, err := preflight.Rehearse(ctx, subject, notify)
	if ctx.Err() != nil {
		return exitInterrupted
	}
	for _, result := range results {
		report.Add(result, c.Bool("strict"))
	}
	return err
}

func preflightSubject(c *cli.Context) (s preflight.Subject, err error) {
	s.Workflow, s.LoadErr = loadToInspect(c)
	s.Workspace, err = workspace.Open(".")
	return s, err
}

func printPreflight(c *cli.Context, report preflight.Report) (err error) {
	if wantsJSON(c) {
		err = printJSON(c.App.Writer, report)
	} else {
		err = printPlain(c, preflightText(report))
	}
	if err == nil && !report.Passed {
		return exitStatus(1)
	}
	return err
}

func preflightText(report preflight.Report) string {
	var text strings.Builder
	for _, result := range report.Checks {
		fmt.Fprintf(&text, "%-4s  %s\n", result.Status, result.Name)
		for line := range strings.Lines(result.Message) {
			fmt.Fprintf(&text, "      %s\n", strings.TrimRight(line, "\n"))
		}
	}
	verdict := "failed"
	if report.Passed {
		verdict = "passed"
	}
	fmt.Fprintf(&text, "\nPreflight %s: %s failed, %d warned.\n", verdict, phrase.Count(report.Failures, "check"), report.Warnings)
	return text.String()
}
