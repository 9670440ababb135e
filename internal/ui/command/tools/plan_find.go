package tools

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/tools/plan"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// A planPlace is the payload that says where a plan is, or is to be.
type planPlace struct {
	job.Outcome
	Path string `json:"path"`
	Dir  string `json:"dir"`
}

func placeOf(path, summary string) planPlace {
	return planPlace{job.Outcome{Summary: summary}, path, filepath.Dir(path)}
}

func findPlanCommand() *cli.Command {
	return &cli.Command{
		Name: "find", ArgsUsage: "PATH...", Usage: "print the first path that exists; else the last, and exit 3",
		Description: cmdline.Examples("ralph tools plan find prd.json scripts/ralph/prd.json"),
		Action:      findPlan,
	}
}

func findPlan(c *cli.Context) error {
	paths := slices.DeleteFunc(c.Args().Slice(), func(path string) bool { return path == "" })
	if len(paths) == 0 {
		return cmdline.OperandsError(c)
	}
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			if path, err = plan.Locate(plan.RelativePath(path)); err != nil {
				return err
			}
			return cmdline.PrintJSON(c.App.Writer, placeOf(path, "the plan is "+path))
		}
	}
	last := plan.RelativePath(paths[len(paths)-1])
	return exitWith(c, exitNothingFound, placeOf(last, "there is no plan yet; it will be "+last))
}

func checkPlanCommand() *cli.Command {
	return &cli.Command{
		Name: "check", ArgsUsage: "PATH", Usage: "hold a newly written plan to what a run needs of it",
		Description: cmdline.Examples("ralph tools plan check prd.json", "ralph tools plan check specs/login/tasks.md --runnable"),
		Flags:       []cli.Flag{cmdline.Toggle("runnable", "each task needs a Verify command and a Commit field")},
		Before:      cmdline.CheckOperandCount,
		Action:      checkPlan,
	}
}

func checkPlan(c *cli.Context) error {
	p, err := plan.Read(c.Args().First())
	if err != nil {
		return err
	}
	if faults := p.Vet(c.Bool("runnable")); len(faults) > 0 {
		return fmt.Errorf("%s is not fit to run:\n%s", p.Path, strings.Join(faults, "\n"))
	}
	return cmdline.PrintJSON(c.App.Writer, placeOf(p.Path, p.Path+" is sound, with "+phrase.Count(len(p.Tasks), "task")))
}
