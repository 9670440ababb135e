package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/git"
	"github.com/ralph/ralph/internal/job"
	"github.com/ralph/ralph/internal/ledger"
	"github.com/ralph/ralph/internal/phrase"
	"github.com/ralph/ralph/internal/plan"
)

// lastAccepted returns the plan at path as the run last opened it, or with no
// Work. By hand nothing is remembered, and remember does nothing.
func lastAccepted(path string) (last plan.Accepted, remember func(plan.Accepted) error, err error) {
	run, err := job.FromEnv()
	if err != nil || run == nil {
		return last, func(plan.Accepted) error { return nil }, err
	}
	book := ledger.Open[plan.Accepted](*run, "plans")
	records, err := book.Records()
	for _, record := range slices.Backward(records) {
		if record.Entry.Work.Path == path {
			return record.Entry, book.Add, err
		}
	}
	return last, book.Add, err
}

func acceptPlan(selection plan.Selection, work *plan.Work) error {
	last, remember, err := lastAccepted(work.Path)
	if err != nil {
		return err
	}
	last.Uphold(work)
	return remember(plan.Accepted{Selection: selection, Work: work})
}

func settlePlanCommand() *cli.Command {
	return &cli.Command{
		Name: "settle", ArgsUsage: "PATH", Usage: "make a plan agree with a for_each's results; exit 1 naming what is left",
		Description: examples("ralph tools plan settle tasks.md < done.json"),
		Action:      settlePlan,
	}
}

func settlePlan(c *cli.Context) error {
	results, err := plan.ReadResults(c.App.Reader)
	if err = cmp.Or(checkOperandCount(c), err); err != nil {
		return err
	}
	accepted, err := reviewAccepted(c.Args().First())
	if err != nil {
		return err
	}
	left, err := accepted.Settle(results)
	if err != nil {
		return err
	}
	summary, status := "nothing is left of "+accepted.Work.Path, error(nil)
	if len(left) > 0 {
		summary, status = fmt.Sprintf("%s left in %s:", phrase.Count(len(left), "task"), accepted.Work.Path), exitStatus(1)
	}
	for _, task := range left {
		summary += "\n- " + task.String()
	}
	return cmp.Or(printJSON(c.App.Writer, struct {
		job.Outcome
		Left []plan.Blocked `json:"left"`
	}{job.Outcome{Summary: summary}, left}), status)
}

// reviewAccepted notes the checks that have changed in a plan which git ignores.
// Where git sees the plan, `writes` guards it, and a change is the user's.
func reviewAccepted(path string) (plan.Accepted, error) {
	p, err := plan.Read(path)
	if err != nil {
		return plan.Accepted{}, err
	}
	accepted, remember, err := lastAccepted(p.Path)
	if err != nil {
		return accepted, err
	}
	if accepted.Work == nil {
		accepted.Work, err = p.Open(accepted.Selection)
		return accepted, err
	}
	accepted.Altered = accepted.Alterations(p)
	if len(accepted.Altered) > 0 {
		if repo, openErr := git.Open("."); openErr != nil || repo.Ignores(p.Path) {
			err = remember(accepted)
		}
	}
	return accepted, err
}
