package tools

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func repositoryCommand() *cli.Command {
	return &cli.Command{
		Name:        "repository",
		Usage:       "check that this folder is in a git repository, or make it one",
		Description: cmdline.Examples("ralph tools repository", "ralph tools repository --init"),
		Flags:       []cli.Flag{cmdline.Toggle("init", "make a repository if there is none, and commit the files if it has no commit")},
		Action:      repositoryAction,
	}
}

func repositoryAction(c *cli.Context) error {
	if err := cmdline.CheckOperandCount(c); err != nil {
		return err
	}
	find := git.Open
	if c.Bool("init") {
		find = ensureFirstCommit
	}
	repo, err := find(".")
	if errors.Is(err, git.ErrNotRepository) {
		return fmt.Errorf("%w: the workflow needs a git repository; run git init, commit your files, and start again", err)
	}
	if err != nil {
		return err
	}
	return printSummary(c, "the repository is "+repo.Top)
}

// ensureFirstCommit can be repeated after a commit that was refused.
func ensureFirstCommit(dir string) (*git.Repo, error) {
	repo, err := git.Open(dir)
	if errors.Is(err, git.ErrNotRepository) {
		repo, err = git.Init(dir)
	}
	if err != nil {
		return nil, err
	}
	if head, err := repo.Head(); err != nil || head != "" {
		return repo, err
	}
	_, err = repo.Commit(git.CommitOptions{Work: git.Work{Except: []string{".ralph"}}, Message: "chore: first commit", AllowEmpty: true})
	return repo, haltOnTrouble(err)
}
