package tools

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/tools/plan"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func planToolsCommand() *cli.Command {
	return &cli.Command{
		Name:        "plan",
		Usage:       "read and mark a plan: boxes in Markdown, stories in JSON, or a folder of task files",
		Description: cmdline.Examples("ralph tools plan list specs/login/tasks.md", "ralph tools plan mark prd.json US-002"),
		Subcommands: []*cli.Command{
			{
				Name: "list", ArgsUsage: "PATH", Usage: "list every task, parents too",
				Description: cmdline.Examples("ralph tools plan list docs/specs/001-login --format json"),
				Flags:       []cli.Flag{cmdline.FormatFlag("table", "json", "quiet")},
				Before:      cmdline.CheckOperandCount,
				Action:      withPlan(plan.Read, listPlan),
			},
			{
				Name: "open", ArgsUsage: "PATH", Usage: "print what is left to do, in running order, as JSON for for_each",
				Description: cmdline.Examples("ralph tools plan open docs/specs/001-login --from TASK-003 --to TASK-007"),
				Flags: []cli.Flag{
					&cli.StringFlag{Name: "from", Usage: "begin at the task `ID`"},
					&cli.StringFlag{Name: "to", Usage: "end with the task `ID`"},
					cmdline.Toggle("optional", "take optional tasks too"),
					cmdline.Toggle("context", "give each task the text above it, and keep the other tasks out of its prompts"),
					&cli.StringSliceFlag{Name: "reopen", Usage: "take the tasks with this `STATUS` too"},
					&cli.StringFlag{Name: "track", Usage: "record `STEP` in the spec's fix_plan.json"},
				},
				Before: cmdline.CheckOperandCount,
				Action: withPlan(plan.Read, openPlan),
			},
			{
				Name: "mark", ArgsUsage: "PATH ID", Usage: "mark a task as done, changing nothing else in the file",
				Description: cmdline.Examples("ralph tools plan mark tasks.md 1.2", "ralph tools plan mark docs/specs/001-login TASK-003 --status blocked"),
				Flags: []cli.Flag{
					cmdline.Toggle("undo", "mark it as pending instead"),
					&cli.StringFlag{Name: "status", Usage: "give it this `STATUS` instead"},
					cmdline.Toggle("boxes", "tick the plain boxes below it too"),
					cmdline.FormatFlag("human", "json"),
				},
				Before: cmdline.CheckOperandCount,
				Action: markPlan,
			},
			findPlanCommand(),
			checkPlanCommand(),
			settlePlanCommand(),
			planProgressCommand(),
			trackPlanCommand(),
		},
	}
}

func withPlan(read func(string) (*plan.Plan, error), action func(*cli.Context, *plan.Plan) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		p, err := read(c.Args().First())
		if err != nil {
			return err
		}
		warnOf(c, p)
		return action(c, p)
	}
}

func warnOf(c *cli.Context, p *plan.Plan) {
	for _, warning := range p.Warnings {
		cmdline.WarnTool(c, warning)
	}
}

func listPlan(c *cli.Context, p *plan.Plan) error {
	err := cmdline.PrintListing(c, p.Tasks, "", []string{"KEY", "STATUS", "NOTES", "TITLE"}, func(t *plan.Task) []string {
		return []string{t.Key, t.Status, planNotes(t), t.Title}
	})
	return cmp.Or(err, p.Check())
}

func planNotes(t *plan.Task) string {
	var notes []string
	note := func(applies bool, text string) {
		if applies {
			notes = append(notes, text)
		}
	}
	note(!t.Leaf, "parent")
	note(t.Optional, "optional")
	note(t.Parallel, "parallel")
	note(t.Checkpoint, "checkpoint")
	note(len(t.DependsOn) > 0, "after "+strings.Join(t.DependsOn, " "))
	return strings.Join(notes, ", ")
}

func openPlan(c *cli.Context, p *plan.Plan) error {
	selection := plan.Selection{From: c.String("from"), To: c.String("to"), Optional: c.Bool("optional"), Reopen: c.StringSlice("reopen")}
	selection.Context = c.Bool("context")
	work, err := p.Open(selection)
	if err != nil {
		return err
	}
	if err := plan.Accept(selection, work); err != nil {
		return err
	}
	if err := trackStep(c.Args().First(), plan.Position{Selection: selection, Step: c.String("track")}); err != nil {
		return err
	}
	summary := fmt.Sprintf("%s: %d of %d done, %d to run, %d blocked", work.Path, work.Done, work.Total, len(work.Tasks), len(work.Blocked))
	return cmdline.PrintJSON(c.App.Writer, struct {
		job.Outcome
		*plan.Work
	}{job.Outcome{Summary: summary + passedOver(work.PassedOver)}, work})
}

// passedOver ends a summary with the open work that no task stands for.
func passedOver(warnings []string) string {
	return phrase.After("\nPassed over:\n- ", strings.Join(phrase.Few(warnings, 10), "\n- "))
}

func markPlan(c *cli.Context) error {
	status := plan.Completed
	switch {
	case c.Bool("undo") && c.IsSet("status"):
		return errors.New("give --undo or --status, not both")
	case c.Bool("undo"):
		status = plan.Pending
	case c.IsSet("status"):
		status = c.String("status")
	}
	change, err := plan.Mark(c.Args().Get(0), c.Args().Get(1), status, c.Bool("boxes"))
	switch {
	case err != nil:
		return err
	case cmdline.WantsJSON(c):
		return cmdline.PrintJSON(c.App.Writer, change)
	case change.Changed:
		return cmdline.PrintPlain(c, fmt.Sprintf("%s is now %s (it was %s).\n", change.Key, change.Status, change.Previous))
	}
	return cmdline.PrintPlain(c, fmt.Sprintf("%s is %s already.\n", change.Key, change.Status))
}
