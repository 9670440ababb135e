package tools

import (
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func stopCommand() *cli.Command {
	return &cli.Command{
		Name:            "stop",
		HideHelpCommand: true,
		Usage:           "print a message, or else standard input, and exit 1: a run hat that stops the run and says why",
		ArgsUsage:       "[MESSAGE...]",
		Description:     cmdline.Examples(`ralph tools stop "Some packages were dropped."`),
		Action:          stopAction,
	}
}

func stopAction(c *cli.Context) error {
	message := strings.Join(c.Args().Slice(), " ")
	if !c.Args().Present() {
		text, err := io.ReadAll(c.App.Reader)
		if err != nil {
			return err
		}
		message = string(text)
	}
	if err := cmdline.PrintPlain(c, strings.TrimSpace(message)+"\n"); err != nil {
		return err
	}
	return cmdline.ExitStatus(1)
}
