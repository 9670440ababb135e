package tools

import (
	"cmp"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/tools/plan"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func settlePlanCommand() *cli.Command {
	return &cli.Command{
		Name: "settle", ArgsUsage: "PATH", Usage: "make a plan agree with a for_each's results; exit 1 naming what is left",
		Description: cmdline.Examples("ralph tools plan settle tasks.md < done.json"),
		Action:      settlePlan,
	}
}

func settlePlan(c *cli.Context) error {
	results, err := plan.ReadResults(c.App.Reader)
	if err = cmp.Or(cmdline.CheckOperandCount(c), err); err != nil {
		return err
	}
	accepted, err := plan.ReviewAccepted(c.Args().First())
	if err != nil {
		return err
	}
	left, err := accepted.Settle(results)
	if err != nil {
		return err
	}
	summary, status := "nothing is left of "+accepted.Work.Path, error(nil)
	if len(left) > 0 {
		summary, status = fmt.Sprintf("%s left in %s:", phrase.Count(len(left), "task"), accepted.Work.Path), cmdline.ExitStatus(1)
	}
	for _, task := range left {
		summary += "\n- " + task.String()
	}
	return cmp.Or(cmdline.PrintJSON(c.App.Writer, struct {
		job.Outcome
		Left []plan.Blocked `json:"left"`
	}{job.Outcome{Summary: summary}, left}), status)
}
