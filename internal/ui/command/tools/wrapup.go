package tools

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/sys/glob"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func wrapUpCommand() *cli.Command {
	return &cli.Command{
		Name:  "wrap-up",
		Usage: "check a plan's progress log, archive the plan, and commit those two files",
		Description: cmdline.Examples(
			`ralph tools wrap-up --plan notes.md --log specs/login/progress.txt --archive specs/login/design.md -m "docs: record the design"`),
		HideHelpCommand: true,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "plan", Usage: "the `PATH` of the plan"},
			&cli.StringFlag{Name: "log", Usage: "the `PATH` of the log, with a DONE line for each task and a final SUMMARY"},
			&cli.StringFlag{Name: "archive", Usage: "the `PATH` of the plan's copy; it is numbered if that is taken"},
			&cli.StringFlag{Name: "message", Aliases: []string{"m"}, Usage: "the commit's `MESSAGE`"},
			&cli.StringFlag{Name: "spec", Usage: "refuse if the file at `PATH` is gone or empty"},
		},
		Before: cmdline.CheckOperandCount,
		Action: wrapUpAction,
	}
}

func wrapUpAction(c *cli.Context) error {
	if err := checkWrapUp(c); err != nil {
		return err
	}
	place, err := archive(c.String("plan"), c.String("archive"))
	if err != nil {
		return err
	}
	outcome, err := commitPapers(c, place)
	if err != nil {
		// The work is done and the papers are in the tree, so this stops no run.
		outcome.Summary = fmt.Sprintf("it and %s are left uncommitted: %s", c.String("log"), describeGitFailure(haltOnTrouble(err)).Summary)
	}
	outcome.Summary = fmt.Sprintf("archived the plan as %s; %s", place, outcome.Summary)
	return cmdline.PrintJSON(c.App.Writer, struct {
		job.Outcome
		Path string `json:"path"`
	}{outcome, place})
}

func checkWrapUp(c *cli.Context) error {
	for _, flag := range []string{"plan", "log", "archive", "message"} {
		if c.String(flag) == "" {
			return fmt.Errorf("--%s is missing: %s needs --plan, --log, --archive and --message", flag, c.Command.HelpName)
		}
	}
	if spec := c.String("spec"); spec != "" {
		if _, err := readWritten(spec, "put the spec back"); err != nil {
			return err
		}
	}
	return checkProgress(c.String("log"), c.String("plan"))
}

// commitPapers commits the archived plan, and the log if it is part of the work.
func commitPapers(c *cli.Context, archived string) (job.Outcome, error) {
	run, err := job.FromEnv()
	if err != nil {
		return job.Outcome{}, err
	}
	call, err := openGitCall(c, run)
	if err != nil {
		return job.Outcome{}, err
	}
	only := func(path string) string { return glob.Quote(call.repo.Relative(path)) }
	report, err := call.commit(git.CommitOptions{
		Work:    call.work([]string{"**", "!" + only(c.String("log"))}),
		Add:     []string{only(archived)},
		Message: c.String("message"),
	})
	return report.Outcome, err
}
