// Package queue holds `ralph queue`.
package queue

import (
	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// Command is `ralph queue`.
func Command() *cli.Command {
	return &cli.Command{
		Name:        "queue",
		Usage:       "work through several specs, each on a proved branch of its own",
		Description: cmdline.Examples("ralph queue add specs/*.md -H builtin:greenfield", "ralph queue run --jobs 2 --until 06:00", "ralph queue list"),
		Flags:       []cli.Flag{formatFlag()},
		Action:      listAction,
		Subcommands: []*cli.Command{
			addCommand(), runCommand(), listCommand(), showCommand(), removeCommand(), retryCommand(), stopCommand(), workCommand(), stretchCommand(),
		},
	}
}

func formatFlag() cli.Flag { return cmdline.FormatFlag("human", "json") }
