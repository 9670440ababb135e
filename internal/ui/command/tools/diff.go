package tools

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/glob"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func workDiffCommand() *cli.Command {
	return gitTool(&cli.Command{
		Name:        "diff",
		Usage:       "show the real diff of the work: committed, staged, dirty and new files",
		Description: cmdline.Examples("ralph tools diff", `ralph tools diff --since run -o .planning/review.diff --exclude ".planning/**"`),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "since", Value: "scope", Usage: "compare with the `START` of the scope or of the run"},
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write the diff to `FILE`"},
			&cli.StringSliceFlag{Name: "exclude", Usage: "leave out what matches `GLOB`"},
			cmdline.Toggle("allow-empty", "succeed even if nothing has changed"),
		},
	}, diffWork)
}

type diffReport struct {
	job.Outcome
	Files []string `json:"files"`
	// The diff is in one of these two.
	File string `json:"file,omitempty"`
	Diff string `json:"diff,omitempty"`
}

func (r diffReport) text() string {
	if r.File != "" {
		return r.Summary + "\n"
	}
	return r.Diff
}

func diffWork(c gitCall) (gitReport, error) {
	work, file := c.work(c.globs("exclude")), c.String("output")
	switch since := c.String("since"); {
	case since != "scope" && since != "run":
		return nil, fmt.Errorf("unknown --since %q: %s", since, phrase.Hint(since, []string{"scope", "run"}))
	case since == "run" && c.run != nil && c.run.Scope != "":
		// Changed knows nothing of the other scopes.
		work.Base, work.All = c.run.RunBase, true
	}
	if file != "" {
		work.Except = append(work.Except, glob.Quote(c.repo.Relative(file)))
	}
	diff, err := c.repo.DiffWork(work)
	if err != nil {
		return nil, err
	}
	report := diffReport{Files: lists.OrEmpty(diff.Paths), Diff: diff.Patch}
	report.Summary = phrase.Count(len(diff.Paths), "file") + " changed"
	if file != "" {
		// An empty diff is written too, or an older one would pass for this.
		if err := files.Replace(file, []byte(diff.Patch), 0o644); err != nil {
			return nil, err
		}
		report.File, report.Diff = file, ""
		report.Summary += "; the diff is in " + file
	}
	if len(diff.Paths) == 0 && !c.Bool("allow-empty") {
		return nil, errEmptyDiff
	}
	return report, nil
}
