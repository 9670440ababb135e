package tools

import (
	"cmp"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/tools/redgreen"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func verifyCommand() *cli.Command {
	return &cli.Command{
		Name: "verify", ArgsUsage: "[COMMAND...]", HideHelpCommand: true,
		Usage:       "run checks and print them as evidence; exit 3 if there are none",
		Description: cmdline.Examples("ralph tools verify 'make lint' 'test -s out.txt'", "ralph tools verify --tests"),
		Flags: []cli.Flag{
			cmdline.Toggle("tests", "also prove that the project's tests which passed earlier still do"),
			ignoreFlag(),
			cmdline.DurationFlag("timeout", "stop each check after `DURATION`", 30*time.Minute),
		},
		Action: verifyAction,
	}
}

func verifyAction(c *cli.Context) error {
	repo, err := helperRepo()
	run, runErr := ledgerContext()
	if err := cmp.Or(err, runErr); err != nil {
		return err
	}
	ctx, stop := cmdline.InterruptibleTool(c.Context)
	defer stop()
	checks := redgreen.Checks{Commands: c.Args().Slice(), Timeout: c.Duration("timeout"), Tests: c.Bool("tests")}
	prover := redgreen.Prover{Repo: repo, Run: run, Timeout: checks.Timeout, Ignore: cmdline.CommaList(strings.Join(c.StringSlice("ignore"), ","))}
	if checks.Tests {
		prover.Configured = configuredSuite(c)
	}
	report, err := checks.Run(ctx, prover)
	if err != nil {
		return err
	}
	switch report.Status {
	case redgreen.Failed:
		return exitWith(c, 1, report)
	case redgreen.Unchecked:
		return exitWith(c, exitNothingFound, report)
	}
	return cmdline.PrintJSON(c.App.Writer, report)
}
