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

func commitCommand() *cli.Command {
	return gitTool(&cli.Command{
		Name:  "commit",
		Usage: "commit the files that this scope changed, and none of the user's",
		Description: cmdline.Examples(`ralph tools commit -m "Add login"`,
			`ralph tools commit -m "Finish task 1.2" --include specs/login/tasks.md --exclude ".planning/**"`),
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "message", Aliases: []string{"m"}, Usage: "the commit's `MESSAGE`; each further one is a paragraph", KeepSpace: true},
			&cli.StringSliceFlag{Name: "exclude", Usage: "leave out what matches `GLOB`"},
			&cli.StringSliceFlag{Name: "include", Usage: "commit `PATH` even though the user has uncommitted changes in it too"},
			&cli.StringSliceFlag{Name: "add", Usage: "commit `PATH` whoever changed it"},
			cmdline.Toggle("allow-empty", "make an empty commit if nothing has changed"),
		},
	}, commitWork)
}

type commitReport struct {
	job.Outcome
	Status git.CommitStatus `json:"status"`
	Files  []string         `json:"files"`
	Nested []string         `json:"nested,omitempty"`
}

func (r commitReport) text() string { return r.Summary + "\n" }

func commitWork(c gitCall) (gitReport, error) {
	message := strings.TrimSpace(strings.Join(c.StringSlice("message"), "\n\n"))
	if message == "" {
		return nil, errors.New("the commit has no message: give one with -m")
	}
	return c.commit(git.CommitOptions{
		Work: c.work(c.globs("exclude")), Message: message, Include: c.globs("include"), Add: c.globs("add"), AllowEmpty: c.Bool("allow-empty"),
	})
}

func (c gitCall) commit(options git.CommitOptions) (commitReport, error) {
	if err := c.needRunHat(); err != nil {
		return commitReport{}, err
	}
	if c.run != nil {
		options.Job, options.Repeats = c.run.Job, c.run.Repeats
	}
	result, err := c.repo.Commit(options)
	if err != nil {
		return commitReport{}, err
	}
	return commitReport{
		Outcome: job.Outcome{Summary: summarizeCommit(result, options.Message), Commit: result.Commit},
		Status:  result.Status, Files: lists.OrEmpty(result.Paths), Nested: result.Nested,
	}, nil
}

func summarizeCommit(result git.CommitResult, message string) string {
	files := phrase.Count(len(result.Paths), "file")
	summary := "nothing to commit"
	switch result.Status {
	case git.Committed:
		summary = fmt.Sprintf("committed %s as %s: %s", files, git.ShortHash(result.Commit), phrase.FirstLine(message))
	case git.AlreadyCommitted:
		summary = fmt.Sprintf("the work (%s) is already committed, up to %s", files, git.ShortHash(result.Commit))
	}
	if len(result.Nested) > 0 {
		summary += "; still uncommitted, in a repository of its own: " + strings.Join(result.Nested, ", ")
	}
	return summary
}
