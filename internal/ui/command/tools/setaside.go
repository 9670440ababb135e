package tools

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/tools/prove"
	"github.com/ralph/ralph/internal/tools/redgreen"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func setAsideCommand() *cli.Command {
	return gitTool(&cli.Command{
		Name:        "set-aside",
		Usage:       "save this scope's attempt on a ref, and put its files back as they were",
		Description: cmdline.Examples("ralph tools set-aside", `ralph tools set-aside --keep progress.txt --keep "reviews/**"`),
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "keep", Usage: "leave what matches `GLOB` as it is"},
			&cli.StringFlag{Name: "reason", Usage: "begin the summary with `TEXT`"},
			cmdline.Toggle("forget-tests", "withdraw this scope's proofs too, so that its tests are not missed"),
		},
	}, setAside)
}

type asideReport struct {
	job.Outcome
	git.Restored
	Ref   string   `json:"ref"`
	Files []string `json:"files"`
	// Revert is not Outcome.Commit, which reports show as an item's result.
	Revert string `json:"revert,omitempty"`
}

func (r asideReport) text() string { return r.Summary + "\n" }

func setAside(c gitCall) (gitReport, error) {
	if err := c.needRunHat(); err != nil {
		return nil, err
	}
	if c.Bool("forget-tests") {
		if err := forgetTests(); err != nil {
			return nil, err
		}
	}
	if c.run != nil {
		if err := prove.Forget(*c.run); err != nil {
			return nil, err
		}
	}
	ref, what := "refs/ralph/aside/"+time.Now().Format("20060102-150405"), ""
	if c.run != nil {
		ref = "refs/ralph/" + c.run.RunID + "/aside/" + git.RefName(cmp.Or(c.run.Scope, "run"))
		what = cmp.Or(c.run.Item, c.run.Scope, "run "+c.run.RunID)
	}
	message := fmt.Sprintf("Set aside the attempt at %s\n\nIt is kept on %s.", what, ref)
	aside, err := c.repo.SetAside(c.work(c.globs("keep")), ref, message)
	if err != nil {
		return nil, err
	}
	undone := len(c.globs("keep")) == 0 && len(aside.Left)+len(aside.Tangled) == 0
	return asideReport{
		Outcome: job.Outcome{Summary: withReason(c.String("reason"), summarizeAside(aside)), Undone: undone}, Restored: aside.Restored,
		Ref: aside.Ref, Files: lists.OrEmpty(aside.Paths), Revert: aside.Commit,
	}, nil
}

func forgetTests() error {
	run, err := ledgerContext()
	if err != nil {
		return err
	}
	return redgreen.Prover{Run: run}.Forget()
}

func withReason(reason, summary string) string {
	if reason = strings.Join(strings.Fields(reason), " "); reason == "" {
		return summary
	}
	return strings.TrimSuffix(reason, ".") + "; " + summary
}

func summarizeAside(aside git.Aside) string {
	if aside.Ref == "" {
		return "nothing to set aside"
	}
	summary := fmt.Sprintf("the attempt is on %s; put back %s", aside.Ref, phrase.Count(len(aside.Paths)-len(aside.Left), "file"))
	if aside.Commit != "" {
		summary += "; its commits are undone by " + git.ShortHash(aside.Commit)
	}
	if aside.MovedTo != "" {
		summary += "; what git could not hold is in " + aside.MovedTo
	}
	if len(aside.Tangled) > 0 {
		summary += "; left with your changes, which cannot be parted from the attempt's: " + strings.Join(aside.Tangled, ", ")
	}
	if len(aside.Left) > 0 {
		summary += "; too large or unreadable to put back: " + strings.Join(aside.Left, ", ")
	}
	return summary
}
