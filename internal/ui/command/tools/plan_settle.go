package tools

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/tools/findings"
	"github.com/ralph/ralph/internal/tools/plan"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func settlePlanCommand() *cli.Command {
	return &cli.Command{
		Name: "settle", ArgsUsage: "PATH", Usage: "make a plan agree with a for_each's results; exit 1 naming what is left",
		Description: cmdline.Examples("ralph tools plan settle tasks.md < done.json"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "track", Usage: "if nothing is left, record `STEP` in the spec's fix_plan.json"},
			&cli.StringFlag{Name: "track-left", Usage: "if tasks are left, record `STEP` there, and name them as its error"},
		},
		Before: cmdline.CheckOperandCount,
		Action: settlePlan,
	}
}

func settlePlan(c *cli.Context) error {
	results, err := plan.ReadResults(c.App.Reader)
	if err != nil {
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
	at := plan.Position{Selection: accepted.Selection, Step: c.String("track")}
	if len(left) > 0 {
		at.Step, at.Error = c.String("track-left"), "left: "+listKeys(left)
	}
	if err := trackStep(c.Args().First(), at); err != nil {
		return err
	}
	return printLeft(c, accepted.Work, left)
}

func listKeys(tasks []plan.Blocked) string {
	keys := make([]string, len(tasks))
	for i, task := range tasks {
		keys[i] = task.Key
	}
	return strings.Join(keys, ", ")
}

func printLeft(c *cli.Context, work *plan.Work, left []plan.Blocked) error {
	path := work.Path
	summary, status := "nothing is left of "+path, cmdline.ExitStatus(0)
	if len(left) > 0 {
		summary, status = fmt.Sprintf("%s left in %s:", phrase.Count(len(left), "task"), path), 1
	}
	for _, task := range left {
		summary += "\n- " + task.String()
	}
	return exitWith(c, status, struct {
		job.Outcome
		Left []plan.Blocked `json:"left"`
	}{job.Outcome{Summary: summary + passedOver(work.PassedOver), Review: job.PlanReview, OpenFindings: asFindings(work.PassedOver)}, left})
}

// asFindings brings what was passed over to the ending, the report and the pull request.
func asFindings(warnings []string) []job.Finding {
	const most = 20
	open := []job.Finding{}
	for i, text := range phrase.Few(warnings, most) {
		open = append(open, job.Finding{ID: strconv.Itoa(i + 1), Source: "ralph", Severity: findings.Warning, Text: text})
	}
	return open
}
