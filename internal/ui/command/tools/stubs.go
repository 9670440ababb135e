package tools

import (
	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/tools/redgreen"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func stubsCommand() *cli.Command {
	return &cli.Command{
		Name:        "stubs",
		Usage:       "fail if the added lines hold a mark of unfinished work",
		Description: cmdline.Examples("ralph tools stubs", "ralph tools stubs --base main --exclude 'generated/**'"),
		Before:      cmdline.CheckOperandCount,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "base", Usage: "compare with `COMMIT` (default: the start of the scope, or HEAD)"},
			&cli.StringSliceFlag{Name: "exclude", Usage: "leave out the files that match `GLOB`"},
		},
		Action: proving(func(c *cli.Context, p redgreen.Prover) (redgreen.Verdict, error) {
			return p.Stubs(c.String("base"), c.StringSlice("exclude"))
		}),
	}
}
