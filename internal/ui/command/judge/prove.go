// Package judge holds `ralph prove`.
package judge

import (
	"cmp"
	"errors"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/lang/config"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/tools/prove"
	"github.com/ralph/ralph/internal/tools/testreport"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// ProveCommand is `ralph prove`.
func ProveCommand() *cli.Command {
	return &cli.Command{
		Name:            "prove",
		Usage:           "prove, by its tests, that a change does something new and breaks nothing",
		Description:     cmdline.Examples("ralph prove", "ralph prove --head worktree --spec requirements.md", "ralph prove --base origin/main --format md"),
		HideHelpCommand: true,
		Before:          cmdline.CheckOperandCount,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "base", Usage: "compare with `REF` (default: where the branch left the default branch, or the scope began)"},
			&cli.StringFlag{Name: "head", Usage: "judge `REF`, or with \"worktree\" the files on disk (default: HEAD; in a run, worktree)"},
			&cli.StringFlag{Name: "spec", Usage: "list the requirements in `FILE`, each with its tests"},
			&cli.StringSliceFlag{Name: "allow", Usage: "approve a change to `TEST`: a name, a file or a glob"},
			&cli.StringFlag{Name: "holdout", Usage: "also run the tests in `DIR`, which the author never saw"},
			&cli.StringFlag{Name: "command", Usage: "the shell `COMMAND` that runs the tests (default: proof.command, or detected)"},
			&cli.StringFlag{Name: "runner", Usage: "the `TOOL` behind the command: " + strings.Join(testreport.Runners(), ", ")},
			&cli.StringFlag{Name: "junit", Usage: "read the JUnit XML files that match `GLOB`"},
			cmdline.FormatFlag("auto", "human", "json", "md"),
		},
		Action: proveAction,
	}
}

func proveAction(c *cli.Context) error {
	request, err := requestOf(c)
	if err != nil {
		return err
	}
	ctx, stop := cmdline.InterruptibleTool(c.Context)
	defer stop()
	verdict, err := prove.Prove(ctx, request)
	if ctx.Err() != nil {
		return cmdline.ExitInterrupted
	} else if err != nil {
		return err
	}
	if gate := job.GateFromEnv(); gate != "" {
		return answerGate(c, gate, verdict)
	}
	if cmdline.Caller(c).IsAgent() {
		defer cmdline.Notify(notTheRuns)
	}
	if err := printVerdict(c, verdict, request.Run != nil); err != nil || verdict.Holds {
		return err
	}
	return cmdline.ExitStatus(verdict.ExitStatus())
}

// notTheRuns keeps an agent from mending what only a proof by hand refuses.
const notTheRuns = "this was a proof by hand, which knows neither where your work began nor what you declared. " +
	"Do not act on it: end your turn, and the run will make its own"

// answerGate lets a run with no way to test go on, as unverified. What it prints is for an agent to read.
func answerGate(c *cli.Context, gate job.Gate, v prove.Verdict) error {
	v.Head = "" // each snapshot has another id, so the run would never meet the same refusal twice
	if err := errors.Join(gate.File(v.Outcome), printVerdict(c, v, false)); err != nil || v.Holds || v.Untestable {
		return err
	}
	return cmdline.ExitStatus(v.ExitStatus())
}

func requestOf(c *cli.Context) (prove.Request, error) {
	gate := job.GateFromEnv()
	run, runErr := job.FromEnv()
	if gate != "" {
		run, runErr = gate.Context()
	}
	repo, err := git.Open(".")
	if errors.Is(err, git.ErrNotRepository) {
		repo, err = nil, nil
	}
	r := prove.Request{
		Repo: repo, Run: run, Gate: gate != "", Base: c.String("base"), Head: c.String("head"), Spec: c.String("spec"), Holdout: c.String("holdout"),
		Suite: testreport.Suite{Command: strings.TrimSpace(c.String("command")), Runner: c.String("runner"), JUnit: c.String("junit")},
	}
	r.Config, r.Overrides = config.Request{Configs: c.StringSlice("config"), Default: os.Getenv(config.DefaultVar)}.Project()
	for _, name := range c.StringSlice("allow") {
		r.Declarations = append(r.Declarations, job.Declaration{Name: name, By: job.ByPerson})
	}
	if cmdline.IsTerminal(os.Stderr) {
		r.Progress = cmdline.Notify
	}
	return r, cmp.Or(runErr, err)
}

func printVerdict(c *cli.Context, v prove.Verdict, inRun bool) error {
	switch format := c.String("format"); {
	case format == "json", format == "auto" && inRun:
		return cmdline.PrintJSON(c.App.Writer, v)
	case format == "md":
		return cmdline.PrintPlain(c, describe(v, markdown{}))
	}
	return cmdline.PrintPlain(c, describe(v, terminal{}))
}
