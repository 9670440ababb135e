package tools

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/tools/plan"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func specCommand() *cli.Command {
	return &cli.Command{
		Name:        "spec",
		Usage:       "find a spec's folder, list the specs, or choose the current one",
		Description: cmdline.Examples("ralph tools spec list", "ralph tools spec switch login"),
		Subcommands: []*cli.Command{
			specTool("list", "", "list the specs, and how far each has come", listSpecs, cmdline.FormatFlag("table", "json", "quiet")),
			specTool("switch", "NAME", "make a spec the current one", switchSpec),
			specTool("find", "[NAME]", "print a spec as JSON: the one named, the current one or the branch's", findSpec,
				&cli.StringFlag{Name: "file", Usage: "take the spec that `PATH` is the folder, the plan or a document of"},
				&cli.StringFlag{Name: "goal", Usage: "allow a new spec, named after `TEXT` if it has no NAME"},
				cmdline.Toggle("switch", "make it the current one")),
		},
	}
}

func specTool(name, operands, usage string, action func(*cli.Context, plan.SpecRoots, string) error, flags ...cli.Flag) *cli.Command {
	example := "ralph tools spec " + name
	if operands != "" {
		example += " login"
	}
	usual := cli.NewStringSlice("specs", ".kiro/specs", "docs/specs")
	return &cli.Command{
		Name: name, ArgsUsage: operands, Usage: usage, HideHelpCommand: true,
		Description: cmdline.Examples(example),
		Flags:       append(flags, &cli.StringSliceFlag{Name: "in", Value: usual, Usage: "look for specs in `FOLDER`; the first gets new ones"}),
		Before:      cmdline.CheckOperandCount,
		Action: func(c *cli.Context) error {
			roots := plan.SpecRoots(c.StringSlice("in"))
			current, err := roots.Current()
			if err != nil {
				return err
			}
			return action(c, roots, current)
		},
	}
}

func listSpecs(c *cli.Context, roots plan.SpecRoots, current string) error {
	return cmdline.PrintListing(c, roots.All(), "There are no specs.", []string{"NAME", "CURRENT", "TASKS", "FOLDER"}, func(s plan.Spec) []string {
		row := []string{s.Name, "", "no plan", s.Dir}
		if s.Dir == filepath.Join(roots[0], current) {
			row[1] = "yes"
		}
		if work, err := s.Work(); err == nil {
			row[2] = fmt.Sprintf("%d of %d done", work.Done, work.Total)
		} else if s.HasPlan {
			row[2] = err.Error()
		}
		return row
	})
}

func switchSpec(c *cli.Context, roots plan.SpecRoots, _ string) error {
	s, err := roots.Find(plan.SpecQuery{Name: c.Args().First()})
	if err != nil {
		return err
	}
	if switched, err := roots.Switch(s); err != nil || !switched {
		return cmp.Or(err, fmt.Errorf("only a spec in %s can be the current one: give --in %s, or name it to each run", roots[0], filepath.Dir(s.Dir)))
	}
	return cmdline.PrintPlain(c, "The current spec is "+s.Name+".\n")
}

func findSpec(c *cli.Context, roots plan.SpecRoots, current string) error {
	query := plan.SpecQuery{Name: c.Args().First(), File: c.String("file"), Current: current, Goal: c.String("goal")}
	if repo, err := git.Open("."); err == nil {
		if query.Branch, err = repo.Branch(); err != nil {
			return err
		}
	}
	s, err := roots.Find(query)
	if err == nil && c.Bool("switch") {
		_, err = roots.Switch(s)
	}
	if err != nil {
		return err
	}
	return cmdline.PrintJSON(c.App.Writer, struct {
		job.Outcome
		plan.Spec
	}{job.Outcome{Summary: "the spec is " + s.Dir, SpecPath: s.Dir}, s})
}
