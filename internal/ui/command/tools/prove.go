package tools

import (
	"errors"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/tools/prove"
	"github.com/ralph/ralph/internal/tools/step"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// approverStatuses let a workflow send declared changes to whoever decides on them.
var approverStatuses = map[prove.Approver]cmdline.ExitStatus{prove.Reviewer: 4, prove.Person: 5}

func proveStepCommand() *cli.Command {
	return &cli.Command{
		Name: "prove", ArgsUsage: "[CHECK...]", HideHelpCommand: true,
		Usage:       "run checks and the proof in a run hat; exit 4 or 5 if changed tests await a reviewer or a person",
		Description: cmdline.Examples("ralph tools test prove", "ralph tools test prove --whole --committed 'make lint'"),
		Flags: []cli.Flag{
			cmdline.Toggle("whole", "prove the run's work with the full suite, and not this scope's"),
			cmdline.Toggle("preserves", "the plan says that the work adds no behaviour"),
			cmdline.Toggle("committed", "refuse work that is not committed"),
			cmdline.Toggle("no-tests", "run only the checks, which leaves the work unproved"),
			&cli.StringFlag{Name: "verify", Usage: "a first check, whose `COMMAND` shows new behaviour if it fails at the base"},
			cmdline.DurationFlag("timeout", "stop each check after `DURATION`", 30*time.Minute),
			&cli.StringFlag{Name: "command", Usage: "the shell `COMMAND` that runs the tests (default: proof.command, or detected)"},
			&cli.StringFlag{Name: "junit", Usage: "read the JUnit XML files that match `GLOB`"},
			ignoreFlag(),
			&cli.StringSliceFlag{Name: "exclude", Usage: "what matches `GLOB` is no part of the work"},
			&cli.StringFlag{Name: "spec", Usage: "with --whole, list the requirements in `FILE`, if there is one"},
		},
		Action: proveStepAction,
	}
}

func proveStepAction(c *cli.Context) error {
	s, err := stepOf(c)
	if err != nil {
		return err
	}
	ctx, stop := cmdline.InterruptibleTool(c.Context)
	defer stop()
	verdict, err := s.Take(ctx)
	if err != nil {
		return err
	}
	status := cmdline.ExitStatus(1)
	if verdict.Holds || verdict.Untestable {
		status = 0
	} else if verdict.AwaitingApproval {
		status = approverStatuses[verdict.Approver]
	}
	return exitWith(c, status, verdict)
}

func stepOf(c *cli.Context) (s step.Step, err error) {
	s = step.Step{
		Request: prove.Request{Whole: c.Bool("whole"), Suite: suiteOf(c), Ignore: c.StringSlice("ignore"), Verify: c.String("verify")},
		Checks:  c.Args().Slice(), Timeout: c.Duration("timeout"),
		Committed: c.Bool("committed"), Preserves: c.Bool("preserves"), NoTests: c.Bool("no-tests"),
	}
	if info, err := os.Stat(c.String("spec")); err == nil && info.Mode().IsRegular() && s.Whole {
		s.Spec = c.String("spec")
	}
	if s.Run, err = job.FromEnv(); err != nil {
		return s, err
	}
	if s.Run == nil {
		return s, errors.New("this command is for run hats: anywhere else, use `ralph prove`")
	}
	if s.Repo, err = git.Open("."); errors.Is(err, git.ErrNotRepository) {
		return s, nil
	} else if err != nil {
		return s, err
	}
	s.Exclude = gitCall{Context: c, repo: s.Repo}.globs("exclude")
	return s, s.Run.NamePapers(s.Exclude)
}
