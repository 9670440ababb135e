package main

import (
	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/tools/proof"
)

func contractsCommand() *cli.Command {
	return &cli.Command{
		Name:        "contracts",
		Usage:       "check that each data contract in a file has its test",
		ArgsUsage:   "FILE...",
		Description: examples("ralph tools contracts parser.md", "ralph tools contracts --validate parser.md lexer.md"),
		Flags:       []cli.Flag{toggle("validate", "check only the form of the contracts")},
		Action: func(c *cli.Context) error {
			if c.NArg() == 0 {
				return operandsError(c)
			}
			contracts := proof.ReadContracts(c.Args().Slice()...)
			if c.Bool("validate") {
				return printVerdict(c, contracts.Verdict())
			}
			return proving(func(_ *cli.Context, p proof.Prover) (proof.Verdict, error) { return p.Covers(contracts) })(c)
		},
	}
}
