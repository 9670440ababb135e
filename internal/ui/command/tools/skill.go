package tools

import (
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/agent/skills"
	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func skillCommand() *cli.Command {
	return &cli.Command{
		Name:        "skill",
		Usage:       "read the project's guides for agents",
		Description: cmdline.Examples("ralph tools skill list", "ralph tools skill load migrations"),
		Subcommands: []*cli.Command{
			projectTool("skill list", "", "list the skills", "--format json", listSkills, cmdline.FormatFlag("table", "json", "quiet")),
			projectTool("skill load", "NAME", "print a skill", "migrations", loadSkill),
		},
	}
}

func projectSkills(c *cli.Context, root string) (skills.Set, error) {
	source, inRun := skills.FrozenFromEnv()
	if !inRun || c.IsSet("config") || c.IsSet("root") {
		caller := cmdline.Caller(c)
		caller.Dir = root
		workflow, err := caller.Inspect(ops.Config{Configs: c.StringSlice("config")}, nil)
		if err != nil {
			return nil, err
		}
		source = skills.Frozen{Root: root, Settings: workflow.Skills}
	}
	set, warnings := skills.Load(source.Root, source.Settings)
	for _, warning := range warnings {
		cmdline.WarnTool(c, warning.Error())
	}
	return set, nil
}

func listSkills(c *cli.Context, root string) error {
	set, err := projectSkills(c, root)
	if err != nil {
		return err
	}
	return cmdline.PrintListing(c, set, "No skills found.", []string{"NAME", "DESCRIPTION"}, func(s skills.Skill) []string {
		return []string{s.Name, s.Description}
	})
}

func loadSkill(c *cli.Context, root string) error {
	set, err := projectSkills(c, root)
	if err != nil {
		return err
	}
	var names []string
	for _, s := range set {
		names = append(names, s.Name)
	}
	name := c.Args().First()
	switch at := slices.Index(names, name); {
	case at >= 0:
		return cmdline.PrintPlain(c, set[at].String())
	case slices.Contains([]string{"ralph-tools", "ralph-tools-tasks", "ralph-tools-memories"}, name):
		return errors.New("ralph has no built-in skills: read `ralph tools task --help` and `ralph tools memory --help`")
	case len(names) == 0:
		return fmt.Errorf("unknown skill %q: there are none; skills.dirs names their folders", name)
	}
	return fmt.Errorf("unknown skill %q: %s", name, phrase.Hint(name, names))
}
