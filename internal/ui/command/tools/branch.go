package tools

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func branchCommand() *cli.Command {
	return gitTool(&cli.Command{
		Name: "branch", ArgsUsage: "NAME",
		Usage:       "move from the default branch to a new one, changing no file",
		Description: cmdline.Examples("ralph tools branch feat/login"),
	}, leaveDefaultBranch)
}

type branchReport struct {
	job.Outcome
	Branch string `json:"branch"`
}

func (r branchReport) text() string { return r.Summary + "\n" }

func leaveDefaultBranch(c gitCall) (gitReport, error) {
	leave, err := c.repo.OnDefaultBranch()
	if name := c.Args().First(); err == nil && leave && name != "" {
		err = c.repo.StartBranch(name)
	}
	if err != nil {
		return nil, err
	}
	branch, err := c.repo.Branch()
	return branchReport{job.Outcome{Summary: "the work goes on " + cmp.Or(branch, "a detached HEAD")}, branch}, err
}
