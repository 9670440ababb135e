// Package run holds the commands that start, continue and watch a run.
package run

import (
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
		Flags: cmdline.WorkflowFlags(append(cmdline.RunFlags(),
			&cli.StringFlag{Name: "branch", Usage: "work on the branch `NAME`, which is made if need be"},
			cmdline.Toggle("pr", "work on a new branch from the remote's, and open a pull request for it"),
			cmdline.UntilFlag(),
			cmdline.ReserveFlag(),
			cmdline.Toggle("dry-run", "show the hats, the settings and the first prompt, and start nothing"),
			cmdline.Toggle("continue", "resume the last run"),
			&cli.StringFlag{Name: "loop-id", Usage: "with --continue, resume the run `ID`"},
			&cli.StringSliceFlag{Name: "grant", Usage: "with --continue, give a hat more activations, as `HAT=N`"},
			&cli.StringFlag{Name: "reopen", Usage: "take the completed run `ID` further, with the change that -p gives"},
			cmdline.Toggle("auto", "take each question's automatic answer"),
			cmdline.Toggle("wait", "stay until a question is answered, and do not exit 4"),
			cmdline.Toggle("step", "take one activation, then exit 2"),
			cmdline.Toggle("quiet", "print a line a turn, and the ending", "q"),
			cmdline.Toggle("no-tui", "print plain lines, even on a terminal", "autonomous", "a"),
			cmdline.Toggle("background", "return once the run is under way, and leave it running"),
			cmdline.FormatFlag("human", "json"),
			cmdline.Toggle("exclusive", "wait for a busy checkout to be free, and make no worktree"),
			cmdline.Toggle("no-auto-merge", "leave a worktree's branch unmerged, in spite of features.auto_merge"),
			&cli.BoolFlag{Name: "legacy-tui", Hidden: true}, // there is only the one
			cmdline.Toggle("skip-preflight", "skip the checks that features.preflight turns on"),
		)...),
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
