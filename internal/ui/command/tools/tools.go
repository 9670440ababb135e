// Package tools holds `ralph tools`: the helpers that agents and run hats call.
package tools

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// Command is `ralph tools`.
func Command() *cli.Command {
	return takeOperandsAsGiven(&cli.Command{
		Name:        "tools",
		Usage:       "helpers for agents and for the run hats of a workflow",
		Description: cmdline.Examples("ralph tools memory search cache", "ralph tools plan list tasks.md"),
		Subcommands: []*cli.Command{
			contractsCommand(),
			findingsCommand(),
			itemsCommand(),
			commitCommand(),
			commitsCommand(),
			workDiffCommand(),
			setAsideCommand(),
			memoryCommand(),
			planToolsCommand(),
			runtimeTaskCommand(),
			repositoryCommand(),
			branchCommand(),
			specCommand(),
			attemptCommand(),
			verifyCommand(),
			stubsCommand(),
			testToolsCommand(),
			writeCommand(),
			progressCommand(),
			archiveCommand(),
			wrapUpCommand(),
			needCommand(),
			shelveCommand(),
			stopCommand(),
			skillCommand(),
		},
	})
}

// takeOperandsAsGiven keeps a review or a file that is named "help" or "h" from asking
// for help in a workflow's command. The helper would do nothing and exit 0, which counts as success.
func takeOperandsAsGiven(command *cli.Command) *cli.Command {
	if command.ArgsUsage != "" && os.Getenv(job.ContextVar) != "" {
		command.HideHelpCommand = true
	}
	for _, below := range command.Subcommands {
		takeOperandsAsGiven(below)
	}
	return command
}

// ledgerContext returns the run that a helper works for. Outside a run, its
// records go to a folder of their own in the git directory.
func ledgerContext() (job.Context, error) {
	run, err := job.FromEnv()
	if err != nil {
		return job.Context{}, err
	}
	if run != nil {
		return *run, nil
	}
	repo, err := helperRepo()
	if err != nil {
		return job.Context{}, err
	}
	return job.Context{RunDir: filepath.Join(repo.GitDir, "ralph", "by-hand")}, nil
}

func helperRepo() (*git.Repo, error) {
	repo, err := git.Open(".")
	if errors.Is(err, git.ErrNotRepository) {
		err = fmt.Errorf("%w: this command needs one, which `git init` makes", err)
	}
	return repo, err
}
