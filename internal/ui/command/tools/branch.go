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
	branch, err := c.repo.Branch()
	if name := c.Args().First(); err == nil && name != "" && c.repo.IsDefault(branch) {
		branch, err = name, c.repo.StartBranch(name)
	}
	if err != nil {
		return nil, err
	}
	return branchReport{job.Outcome{Summary: "the work goes on " + cmp.Or(branch, "a detached HEAD")}, branch}, nil
}
