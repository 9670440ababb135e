package tools

import (
	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/tools/proof"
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
			contracts := proof.ReadContracts(c.Args().Slice(), c.StringSlice("optional"))
			if len(contracts.Names)+len(contracts.Problems) == 0 {
				return exitWith(c, exitNothingFound, job.Outcome{Summary: "there is no contract"})
			}
			if c.Bool("validate") {
				return printVerdict(c, contracts.Verdict())
			}
			return proving(func(_ *cli.Context, p proof.Prover) (proof.Verdict, error) { return p.Covers(contracts) })(c)
		},
	}
}
