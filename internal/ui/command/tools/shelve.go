package tools

import (
	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/tools/shelf"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func shelveCommand() *cli.Command {
	return &cli.Command{
		Name:            "shelve",
		HideHelpCommand: true,
		Usage:           "move whatever matches into a folder, replacing nothing there",
		ArgsUsage:       "FOLDER GLOB...",
		Description:     cmdline.Examples("ralph tools shelve notes/old 'notes/*.md' notes/reviews"),
		Action:          shelveAction,
	}
}

func shelveAction(c *cli.Context) error {
	folder := c.Args().First()
	if folder == "" || c.NArg() < 2 {
		return cmdline.OperandsError(c)
	}
	moved, err := shelf.Move(folder, c.Args().Tail())
	if err != nil {
		return err
	}
	summary := "nothing to move"
	if len(moved) > 0 {
		summary = "moved " + phrase.Count(len(moved), "path") + " to " + folder
	}
	return cmdline.PrintJSON(c.App.Writer, struct {
		job.Outcome
		Moved []string `json:"moved"`
	}{job.Outcome{Summary: summary}, moved})
}
