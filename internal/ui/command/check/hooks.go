package check

import (
	"fmt"
	"maps"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// HooksCommand is `ralph hooks`.
func HooksCommand() *cli.Command {
	return &cli.Command{
		Name:        "hooks",
		Usage:       "check the commands that run at moments of a run",
		Description: cmdline.Examples("ralph hooks validate"),
		Subcommands: []*cli.Command{{
			Name:        "validate",
			Usage:       "check the hooks' settings and find their programs, running none",
			Description: cmdline.Examples("ralph hooks validate", "ralph hooks validate -c ralph.yml --format json"),
			Flags:       cmdline.WorkflowFlags(cmdline.FormatFlag("human", "json")),
			Action:      validateHooks,
		}},
	}
}

func validateHooks(c *cli.Context) error {
	report, err := runChecks(c, []string{"hooks"}, false)
	if err != nil {
		return err
	}
	if report.Workflow != nil && c.String("format") == "human" {
		if err := listHooks(c, report.Workflow.Hooks); err != nil {
			return err
		}
	}
	return printPreflight(c, report)
}

func listHooks(c *cli.Context, hooks hats.Hooks) error {
	rows := [][]string{{"PHASE", "NAME", "ON ERROR", "COMMAND"}}
	for _, phase := range slices.Sorted(maps.Keys(hooks.Events)) {
		for _, hook := range hooks.Events[phase] {
			rows = append(rows, []string{phase, hook.Name, hook.OnError, fmt.Sprintf("%q", hook.Command)})
		}
	}
	switch {
	case len(rows) == 1:
		return cmdline.PrintPlain(c, "There are no hooks.\n")
	case !hooks.Enabled:
		return cmdline.PrintPlain(c, "The hooks are off; `hooks.enabled: true` turns them on.\n")
	}
	return cmdline.PrintTable(c.App.Writer, append(rows, nil))
}
