// Package run holds the commands that start, continue and watch a run.
package run

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// Command is `ralph run`.
func Command() *cli.Command {
	return &cli.Command{
		Name:      "run",
		Usage:     "work on a prompt until it is done, or continue a run",
		ArgsUsage: "[-- BACKEND ARGS…]",
		Description: cmdline.Examples(
			"ralph run -H hats/greenfield.yml -P requirements.md",
			`ralph run -p "Fix the flaky test" -b codex --max-iterations 5`,
			"ralph run --continue --grant editor=1"),
		Flags: cmdline.WorkflowFlags(slices.Concat(cmdline.RunFlags(), cmdline.MannerFlags(), []cli.Flag{
			cmdline.Toggle("continue", "resume the last run"),
			&cli.StringFlag{Name: "loop-id", Usage: "with --continue, resume the run `ID`"},
			&cli.StringSliceFlag{Name: "grant", Usage: "with --continue, give a hat more activations, as `HAT=N`"},
			&cli.StringFlag{Name: "reopen", Usage: "take the completed run `ID` further, with the change that -p gives"},
			cmdline.FormatFlag("human", "json"),
		})...),
		Action: runAction,
	}
}

func runAction(c *cli.Context) error {
	if child, err := ops.Detached(); err != nil {
		return err
	} else if child != nil {
		return runAsChild(c, child)
	}
	switch request, err := requestOf(c); {
	case err != nil:
		return err
	case c.Bool("dry-run"):
		return dryRun(c, request)
	case c.Bool("background"):
		return runInBackground(c, request)
	case wantsTUI(c, request):
		return runWatched(c, request)
	default:
		return runHere(c, request)
	}
}
