package tools

import (
	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/tools/contracts"
	"github.com/ralph/ralph/internal/tools/redgreen"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func contractsCommand() *cli.Command {
	return &cli.Command{
		Name:        "contracts",
		Usage:       "check that each data contract in a file has its test",
		ArgsUsage:   "FILE...",
		Description: cmdline.Examples("ralph tools contracts parser.md", "ralph tools contracts --validate parser.md lexer.md"),
		Flags: []cli.Flag{
			cmdline.Toggle("validate", "check only the form of the contracts"),
			&cli.StringSliceFlag{Name: "optional", Usage: "let `FILE`, one of those given, have only guards or no contract; exit 3 if none has any"},
		},
		Action: func(c *cli.Context) error {
			if c.NArg() == 0 {
				return cmdline.OperandsError(c)
			}
			set := contracts.Read(c.Args().Slice(), c.StringSlice("optional"))
			if len(set.Names)+len(set.Problems) == 0 {
				return exitWith(c, exitNothingFound, job.Outcome{Summary: "there is no contract"})
			}
			if c.Bool("validate") {
				return printVerdict(c, redgreen.WellFormed(set))
			}
			return proving(func(_ *cli.Context, p redgreen.Prover) (redgreen.Verdict, error) { return p.Covers(set) })(c)
		},
	}
}
