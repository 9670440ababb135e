package tools

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// A gitCall is one use of a helper that works on the repository.
type gitCall struct {
	*cli.Context
	repo *git.Repo
	// run is nil when the helper is used by hand.
	run *job.Context
}

// A gitReport is what such a helper prints: JSON for a run, else its text.
type gitReport interface{ text() string }

type gitFailure struct {
	job.Outcome
	Status string   `json:"status"`
	Files  []string `json:"files,omitempty"`
	Output string   `json:"output,omitempty"`
}

var errEmptyDiff = errors.New("the diff is empty: there is no work to review")

// gitTool completes a command with the options and output that all of them share.
func gitTool(command *cli.Command, action func(gitCall) (gitReport, error)) *cli.Command {
	command.HideHelpCommand = true
	command.Flags = append(command.Flags, cmdline.FormatFlag("auto", "human", "json"))
	command.Action = func(c *cli.Context) error {
		run, err := job.FromEnv()
		if err = cmp.Or(err, cmdline.CheckOperandCount(c)); err != nil {
			return err
		}
		report, err := callGitTool(c, run, action)
		asJSON := cmdline.WantsJSON(c) || c.String("format") == "auto" && run != nil
		switch {
		case err != nil && asJSON:
			return exitWith(c, 1, describeGitFailure(err))
		case err != nil:
			return err
		case asJSON:
			return cmdline.PrintJSON(c.App.Writer, report)
		}
		return printGitReport(c, report)
	}
	return command
}

func callGitTool(c *cli.Context, run *job.Context, action func(gitCall) (gitReport, error)) (gitReport, error) {
	call, err := openGitCall(c, run)
	if err != nil {
		return nil, err
	}
	report, err := action(call)
	return report, haltOnTrouble(err)
}

// haltOnTrouble stops the run if an error is git's own trouble, which a
// workflow would otherwise hand to an agent. It returns the error.
func haltOnTrouble(err error) error {
	trouble, ok := errors.AsType[*git.TroubleError](err)
	if run, _ := job.FromEnv(); ok && run != nil {
		return errors.Join(err, run.Halt(trouble))
	}
	return err
}

func openGitCall(c *cli.Context, run *job.Context) (gitCall, error) {
	repo, err := git.Open(".")
	switch {
	case errors.Is(err, git.ErrNotRepository):
		err = fmt.Errorf("%w: `%s` needs one; `git init` makes it", err, c.Command.HelpName)
	case err == nil && run != nil && run.ScopeBase == "":
		err = errors.New("this run began outside git, so it cannot tell its own work from yours: start a new run")
	}
	return gitCall{Context: c, repo: repo, run: run}, err
}

func describeGitFailure(err error) gitFailure {
	failure := gitFailure{Outcome: job.Outcome{Summary: err.Error()}, Status: "error"}
	if mixed, ok := errors.AsType[*git.MixedError](err); ok {
		failure.Status, failure.Files = "mixed", mixed.Paths
	}
	if rejected, ok := errors.AsType[*git.RejectedError](err); ok {
		failure.Status, failure.Output = "rejected", rejected.Output
		failure.Summary = strings.TrimSuffix("git or one of its hooks rejected the commit: "+plain.Line(rejected.Output, 200), ": ")
	}
	if errors.Is(err, errEmptyDiff) {
		failure.Status = "empty"
	}
	return failure
}

// work is this scope's work, or by hand all that is uncommitted.
func (c gitCall) work(except []string) git.Work {
	if c.run == nil {
		return git.Work{Except: except}
	}
	return git.Work{Base: c.run.ScopeBase, Changed: c.run.Changed, Theirs: c.run.Theirs, Meanwhile: c.run.Meanwhile, Except: except}
}

// needRunHat guards the user's files: an agent is not told which they are.
func (c gitCall) needRunHat() error {
	if c.run == nil && os.Getenv("RALPH_HAT") != "" {
		return fmt.Errorf("`%s` is for run hats: in an agent's turn it would take the user's own files too; use git on the files that you changed", c.Command.HelpName)
	}
	return nil
}

// globs returns a flag's values, with absolute paths made relative to here.
func (c gitCall) globs(flag string) []string {
	var globs []string
	for _, value := range c.StringSlice(flag) {
		// A workflow's expression gives "" for a file that it does not have.
		if value != "" {
			globs = append(globs, c.repo.Relative(value))
		}
	}
	return globs
}

func printGitReport(c *cli.Context, report gitReport) error {
	if diff, ok := report.(diffReport); ok && diff.Diff != "" {
		return cmdline.PrintPatch(c, diff.Diff)
	}
	return cmdline.PrintPlain(c, report.text())
}
