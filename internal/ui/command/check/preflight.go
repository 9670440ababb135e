// Package check holds the commands that try a workflow or a machine before a run.
package check

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// PreflightCommand is `ralph preflight`.
func PreflightCommand() *cli.Command {
	return &cli.Command{
		Name:        "preflight",
		Usage:       "find what would go wrong with a run, before a token is spent",
		Description: cmdline.Examples("ralph preflight -H hats/greenfield.yml -P requirements.md --rehearse", "ralph preflight --strict --check config --format json"),
		Flags: slices.Concat(cmdline.WorkflowFlags(
			cmdline.FormatFlag("human", "json"),
			cmdline.Toggle("strict", "fail on a warning too"),
			cmdline.Toggle("rehearse", "in a scratch copy, run each gate and give each backend one tiny turn, which costs a little"),
			&cli.StringSliceFlag{Name: "check", Usage: "make only the check `NAME`: " + strings.Join(ops.CheckNames(), ", ")},
		), cmdline.RunFlags(), cmdline.Hide(cmdline.MannerFlags())), // so that the line of a run can be pasted
		Action: preflightAction,
	}
}

func preflightAction(c *cli.Context) error {
	defer cmdline.CollectLess()()
	if _, err := cmdline.Night(c); err != nil {
		return err
	}
	report, err := runChecks(c, c.StringSlice("check"), c.Bool("strict"))
	if err == nil && c.Bool("rehearse") {
		err = rehearse(c, report)
	}
	if err != nil {
		return err
	}
	return printPreflight(c, report)
}

func rehearse(c *cli.Context, report *ops.Preflight) error {
	ctx, stop := cmdline.Interruptible(c.Context)
	defer stop()
	switch err := report.Rehearse(ctx, cmdline.Notify); {
	case ctx.Err() != nil:
		return cmdline.ExitInterrupted
	case errors.Is(err, ops.ErrNotRehearsed):
		cmdline.Notify(err.Error())
		return nil
	default:
		return err
	}
}

func runChecks(c *cli.Context, only []string, strict bool) (*ops.Preflight, error) {
	return cmdline.Caller(c).Preflight(ops.Checks{
		Config: cmdline.Config(c), Prompt: c.String("prompt"), PromptFile: c.String("prompt-file"), Branch: c.String("branch"),
		PR: c.Bool("pr"), Only: only, Strict: strict,
	}, cmdline.Notify)
}

func printPreflight(c *cli.Context, report *ops.Preflight) (err error) {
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

func preflightText(report *ops.Preflight) string {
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
