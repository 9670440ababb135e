package tools

import (
	"fmt"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/tools/plan"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func learnedFlag() cli.Flag {
	return &cli.StringFlag{Name: "learned", Usage: "add each line of `TEXT` to the learnings"}
}

func planProgressCommand() *cli.Command {
	return &cli.Command{
		Name: "progress", ArgsUsage: "PATH FILE", Usage: "bring a .progress.md up to date with a plan",
		Description: cmdline.Examples("ralph tools plan progress specs/login/tasks.md specs/login/.progress.md --learned 'Tokens expire hourly'"),
		Flags:       []cli.Flag{learnedFlag(), cmdline.Toggle("add-only", "change no line that is there, so that worktrees can merge")},
		Before:      cmdline.CheckOperandCount,
		Action:      withPlan(plan.Skim, writeProgress),
	}
}

func writeProgress(c *cli.Context, p *plan.Plan) error {
	path := c.Args().Get(1)
	progress, err := plan.ReadProgress(path)
	if err != nil {
		return err
	}
	progress.Learn(c.String("learned"))
	var blame func([]int) map[int]string
	if !c.Bool("add-only") {
		work, err := p.Open(plan.Selection{})
		if err != nil {
			return err
		}
		progress.LookAhead(work)
		if repo, err := git.Open("."); err == nil {
			blame = func(lines []int) map[int]string { return repo.Blame(p.Path, lines) }
		}
	}
	progress.Complete(p, blame)
	if err := progress.Save(); err != nil {
		return err
	}
	return printSummary(c, "wrote "+path)
}

func trackPlanCommand() *cli.Command {
	return &cli.Command{
		Name: "track", ArgsUsage: "PATH STEP [ID]", Usage: "record a step in the spec's _ralph_loop/fix_plan.json, and in a task's file",
		Description: cmdline.Examples("ralph tools plan track docs/specs/001-login coding TASK-003 --status in_progress --date started_date"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "status", Usage: "give the task this `STATUS`, or the nearest that its format has"},
			&cli.StringSliceFlag{Name: "date", Usage: "with --status, set `FIELD` of its front matter to today"},
			cmdline.CountFlag("retries", "the task's `COUNT` of retries"),
			&cli.StringFlag{Name: "agent", Usage: "the default agent's `NAME`"},
			&cli.StringFlag{Name: "error", Usage: "what went wrong, as `TEXT`"},
			learnedFlag(),
		},
		Before: cmdline.CheckOperandCount,
		Action: trackPlan,
	}
}

func trackPlan(c *cli.Context) error {
	defer cmdline.CollectLess()()
	at := plan.Position{
		Step: c.Args().Get(1), Task: c.Args().Get(2), Retries: c.Int("retries"), Now: time.Now(),
		Agent: c.String("agent"), Error: c.String("error"), Learnings: strings.Split(c.String("learned"), "\n"),
	}
	p, err := advance(c, at)
	if err != nil {
		return err
	}
	warnOf(c, p)
	if at.Selection, err = plan.LastSelection(p.Path); err != nil {
		return err
	}
	state, err := p.WriteFixPlan(plan.SpecAt(c.Args().First()).Dir, at)
	if err != nil {
		return err
	}
	summary := fmt.Sprintf("%s (%d of %d done)", strings.TrimSpace(at.Step+" "+at.Task), len(state.Done), len(state.Tasks))
	return cmdline.PrintJSON(c.App.Writer, struct {
		job.Outcome
		Done int `json:"done"`
	}{job.Outcome{Summary: summary}, len(state.Done)})
}

// advance returns the plan, once the task has the status that was asked for, if one was.
func advance(c *cli.Context, at plan.Position) (*plan.Plan, error) {
	if c.String("status") == "" {
		return plan.Skim(c.Args().First())
	}
	return plan.Advance(c.Args().First(), at.Task, c.String("status"), at.Now.Format(time.DateOnly), c.StringSlice("date"))
}

// trackStep is what --track does. With no step, it does nothing.
func trackStep(path string, at plan.Position) error {
	if at.Step == "" {
		return nil
	}
	p, err := plan.Skim(path)
	if err != nil {
		return err
	}
	at.Now = time.Now()
	_, err = p.WriteFixPlan(plan.SpecAt(path).Dir, at)
	return err
}
