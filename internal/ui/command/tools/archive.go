package tools

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/tools/shelf"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func archiveCommand() *cli.Command {
	return &cli.Command{
		Name:        "archive",
		Usage:       "copy a Markdown file without replacing anyone's work, and print where it went",
		ArgsUsage:   "FILE COPY",
		Description: cmdline.Examples("ralph tools archive .ralph/agent/scratchpad.md specs/login/notes.md"),
		Before:      cmdline.CheckOperandCount,
		Action:      archiveAction,
	}
}

func archiveAction(c *cli.Context) error {
	place, err := archive(c.Args().First(), c.Args().Get(1))
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(c.App.Writer, place)
	return err
}

func archive(from, to string) (string, error) {
	text, err := readWritten(from, "there is nothing to archive")
	if err != nil {
		return "", err
	}
	return shelf.Archive(text, to, os.Getenv("RALPH_LOOP_ID"))
}
