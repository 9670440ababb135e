package main

import "github.com/urfave/cli/v2"

func toolsCommand() *cli.Command {
	return &cli.Command{
		Name:        "tools",
		Usage:       "helpers for agents and for the run hats of a workflow",
		Description: examples("ralph tools memory search cache", "ralph tools plan list tasks.md"),
		Subcommands: []*cli.Command{
			// One line each.
			contractsCommand(),
			findingsCommand(),
			commitCommand(),
			commitsCommand(),
			workDiffCommand(),
			setAsideCommand(),
			memoryCommand(),
			planToolsCommand(),
			runtimeTaskCommand(),
			branchCommand(),
			specCommand(),
			verifyCommand(),
			stubsCommand(),
			testToolsCommand(),
			writeCommand(),
			progressCommand(),
			archiveCommand(),
			skillCommand(),
		},
	}
}
