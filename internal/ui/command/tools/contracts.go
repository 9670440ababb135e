package tools

import (
	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/tools/proof"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func contractsCommand() *cli.Command {
	return &cli.Command{
		Name:        "contracts",
		Usage:       "check that each data contract in a file has its test",
		ArgsUsage:   "FILE...",
		Description: cmdline.Examples("ralph tools contracts parser.md", "ralph tools contracts --validate parser.md lexer.md"),
		Flags:       []cli.Flag{cmdline.Toggle("validate", "check only the form of the contracts")},
		Action: func(c *cli.Context) error {
			if c.NArg() == 0 {
				return cmdline.OperandsError(c)
			}
			contracts := proof.ReadContracts(c.Args().Slice()...)
			if c.Bool("validate") {
				return printVerdict(c, contracts.Verdict())
			}
			return proving(func(_ *cli.Context, p proof.Prover) (proof.Verdict, error) { return p.Covers(contracts) })(c)
		},
	}
}
