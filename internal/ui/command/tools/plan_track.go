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
		Action:      withPlan(writeProgress),
	}
}

func writeProgress(c *cli.Context, p *plan.Plan) error {
	path := c.Args().Get(1)
	progress, err := plan.ReadProgress(path)
	if err != nil {
		return err
	}
	progress.Learn(c.String("learned"))
	var commits map[int]string
	if !c.Bool("add-only") {
		work, err := p.Open(plan.Selection{})
		if err != nil {
			return err
		}
		progress.LookAhead(work)
		if repo, err := git.Open("."); err == nil {
			commits = repo.Blame(p.Path)
		}
	}
	progress.Complete(p, commits)
	if err := progress.Save(); err != nil {
		return err
	}
	return cmdline.PrintJSON(c.App.Writer, job.Outcome{Summary: "wrote " + path})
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
		Action: withPlan(trackPlan),
	}
}

func trackPlan(c *cli.Context, p *plan.Plan) error {
	accepted, err := plan.LastAccepted(p.Path)
	if err != nil {
		return err
	}
	at := plan.Position{
		Selection: accepted.Selection, Step: c.Args().Get(1), Task: c.Args().Get(2), Retries: c.Int("retries"), Now: time.Now(),
		Agent: c.String("agent"), Error: c.String("error"), Learnings: strings.Split(c.String("learned"), "\n"),
	}
	if status := c.String("status"); status != "" {
		if err := p.Advance(at.Task, status, at.Now.Format(time.DateOnly), c.StringSlice("date")); err != nil {
			return err
		}
		if p, err = plan.Read(p.Path); err != nil {
			return err
		}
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

// trackStep is what --track does. With no step, it does nothing.
func trackStep(path string, at plan.Position) error {
	if at.Step == "" {
		return nil
	}
	p, err := plan.Read(path)
	if err != nil {
		return err
	}
	at.Now = time.Now()
	_, err = p.WriteFixPlan(plan.SpecAt(path).Dir, at)
	return err
}
