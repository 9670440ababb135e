package tools

import (
	"errors"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/tools/items"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func itemsCommand() *cli.Command {
	return &cli.Command{
		Name:        "items",
		Usage:       "give the status of each item of a for_each hat",
		ArgsUsage:   "HAT",
		Description: cmdline.Examples("ralph tools items packages", "echo 'api: {status api}' | ralph tools items packages --fill STATUS.md"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "fill", Usage: "save standard input as `FILE`, with each {status KEY} filled in"},
		},
		Before: cmdline.CheckOperandCount,
		Action: itemsAction,
	}
}

func itemsAction(c *cli.Context) error {
	run, err := job.FromEnv()
	if err != nil {
		return err
	}
	if run == nil {
		return errors.New("this command is for a workflow's run hats; `ralph report` lists a run's items")
	}
	list, err := items.Read(*run, c.Args().First())
	if err != nil {
		return err
	}
	if path := c.String("fill"); path != "" {
		return fillStatuses(c, path, list)
	}
	return cmdline.PrintJSON(c.App.Writer, struct {
		job.Outcome
		Items items.List `json:"items"`
	}{job.Outcome{Summary: phrase.Count(len(list), "item")}, lists.OrEmpty(list)})
}

func fillStatuses(c *cli.Context, path string, list items.List) error {
	text, err := io.ReadAll(c.App.Reader)
	if err != nil {
		return err
	}
	if err := files.Replace(path, []byte(list.Fill(string(text))), 0o644); err != nil {
		return err
	}
	return printSummary(c, "wrote "+path)
}
