package queue

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/console"
)

func addCommand() *cli.Command {
	return &cli.Command{
		Name:      "add",
		Usage:     "check specs, and add them as they now are",
		ArgsUsage: "[SPEC...]",
		Description: cmdline.Examples(
			"ralph queue add specs/login.md specs/search -H builtin:greenfield",
			"ralph queue add schema.md api.md ui.md --stack",
			"ralph queue add --label ralph"),
		HideHelpCommand: true,
		Flags: cmdline.WorkflowFlags(
			&cli.IntSliceFlag{Name: "issue", Usage: "add the forge's issue `N`, as it now is"},
			&cli.StringFlag{Name: "label", Usage: "add each open issue with the label `NAME`, as it was when somebody with write access labelled it"},
			&cli.StringFlag{Name: "base", Usage: "start from the branch or commit `REF` (default: what is checked out)"},
			cmdline.Toggle("stack", "build each on the branch of the one before"),
			&cli.StringFlag{Name: "after", Usage: "start only once the entry `ID` is done"},
			cmdline.BackendFlag("use the agent CLI `NAME` for hats that name none"),
			&cli.StringFlag{Name: "max-iterations", Usage: "start at most `N` agent turns for each"},
			&cli.StringFlag{Name: "max-runtime", Usage: "start no turn of one after `DURATION` of work on it"},
			&cli.StringFlag{Name: "max-cost", Usage: "start no turn of one once `DOLLARS` are spent on it"},
			cmdline.Toggle("auto", "take each question's automatic answer"),
		),
		Action: addAction,
	}
}

func addAction(c *cli.Context) error {
	added, err := cmdline.Caller(c).AddToQueue(c.Context, ops.Addition{
		Config: cmdline.Config(c), Specs: c.Args().Slice(), Issues: c.IntSlice("issue"), Label: c.String("label"), Auto: c.Bool("auto"),
		Base: c.String("base"), After: c.String("after"), Stack: c.Bool("stack"),
	}, cmdline.Warner{})
	if err != nil {
		return err
	}
	if len(added) == 0 {
		return cmdline.PrintPlain(c, fmt.Sprintf("Nothing was added: no open issue with the label %q is left to take.\n", c.String("label")))
	}
	var text strings.Builder
	for _, a := range added {
		text.WriteString(console.Added(a) + "\n")
	}
	return printWithNext(c, text.String())
}
