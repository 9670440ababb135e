package main

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/git"
	"github.com/ralph/ralph/internal/job"
)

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

func operandsError(c *cli.Context) error {
	return fmt.Errorf("%s takes %s", c.Command.HelpName, c.Command.ArgsUsage)
}
