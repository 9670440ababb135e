package tools

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func commitsCommand() *cli.Command {
	return gitTool(&cli.Command{
		Name:        "commits",
		Usage:       "list the commits made since the run began, oldest first",
		Description: cmdline.Examples("ralph tools commits", "ralph tools commits --after main"),
		Flags:       []cli.Flag{&cli.StringFlag{Name: "after", Usage: "list those after `COMMIT` instead; needed outside a run"}},
	}, listCommits)
}

type commitsReport struct {
	job.Outcome
	Commits []git.Commit `json:"commits"`
}

func (r commitsReport) text() string {
	var text strings.Builder
	for _, commit := range r.Commits {
		fmt.Fprintln(&text, git.ShortHash(commit.Hash), commit.Subject)
	}
	return text.String()
}

func listCommits(c gitCall) (gitReport, error) {
	start, err := c.logStart()
	if err != nil {
		return nil, err
	}
	head, err := c.repo.Head()
	if err != nil {
		return nil, err
	}
	commits, err := c.repo.Log(head, start)
	return commitsReport{job.Outcome{Summary: phrase.Count(len(commits), "commit")}, lists.OrEmpty(commits)}, err
}

func (c gitCall) logStart() (string, error) {
	after := c.String("after")
	switch {
	case after == "" && c.run == nil:
		return "", errors.New("outside a run, say where the list starts: --after COMMIT")
	case after == "":
		return c.run.RunHead, nil
	}
	start, err := c.repo.Resolve(after)
	if err == nil && start == "" {
		return "", fmt.Errorf("--after %q is not a commit, branch or tag of this repository", after)
	}
	return start, err
}
