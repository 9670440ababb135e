package tools

import (
	"io"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func writeCommand() *cli.Command {
	return &cli.Command{
		Name:        "write",
		Usage:       "save standard input in a file, making its folder",
		ArgsUsage:   "PATH",
		Description: cmdline.Examples("echo '# Notes' | ralph tools write notes/today.md", "date | ralph tools write notes/today.md --append"),
		Flags:       []cli.Flag{cmdline.Toggle("append", "add to the end of the file, on a line of its own")},
		Action:      writeAction,
	}
}

func writeAction(c *cli.Context) error {
	path := c.Args().First()
	if path == "" || c.NArg() > 1 {
		return cmdline.OperandsError(c)
	}
	text, err := io.ReadAll(c.App.Reader)
	if err != nil {
		return err
	}
	if c.Bool("append") {
		err = files.AppendLines(path, text, 0o644)
	} else {
		err = files.Replace(path, text, 0o644)
	}
	if err != nil {
		return err
	}
	return cmdline.PrintJSON(c.App.Writer, struct {
		job.Outcome
		Path string `json:"path"`
	}{job.Outcome{Summary: "wrote " + path}, path})
}
