// Package check holds the commands that try a workflow or a machine before a run.
package check

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/engine/preflight"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func PreflightCommand() *cli.Command {
	return &cli.Command{
		Name:        "preflight",
		Usage:       "find what would go wrong with a run, before a token is spent",
		Description: cmdline.Examples("ralph preflight -H hats/greenfield.yml --rehearse", "ralph preflight --strict --check config --format json"),
		Flags: cmdline.WorkflowFlags(
			cmdline.FormatFlag("human", "json"),
			cmdline.Toggle("strict", "fail on a warning too"),
			cmdline.Toggle("rehearse", "in a scratch copy, run each gate and give each backend one tiny turn, which costs a little"),
			&cli.StringSliceFlag{Name: "check", Usage: "make only the check `NAME`: " + strings.Join(preflight.Names(), ", ")},
			cmdline.BackendFlag("check as if run with the agent CLI `NAME`"),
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
		cmdline.Notify("there is no rehearsal until the other checks pass")
		return nil
	}
	ctx, stop := cmdline.Interruptible(c.Context)
	defer stop()
	results, err := preflight.Rehearse(ctx, subject, cmdline.Notify)
	if ctx.Err() != nil {
		return cmdline.ExitInterrupted
	}
	for _, result := range results {
		report.Add(result, c.Bool("strict"))
	}
	return err
}

func preflightSubject(c *cli.Context) (s preflight.Subject, err error) {
	s.Workflow, s.LoadErr = cmdline.LoadToInspect(c)
	s.Workspace, err = workspace.Open(".")
	return s, err
}

func printPreflight(c *cli.Context, report preflight.Report) (err error) {
	if cmdline.WantsJSON(c) {
		err = cmdline.PrintJSON(c.App.Writer, report)
	} else {
		err = cmdline.PrintPlain(c, preflightText(report))
	}
	if err == nil && !report.Passed {
		return cmdline.ExitStatus(1)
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
