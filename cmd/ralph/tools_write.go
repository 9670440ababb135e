package main

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/job"
	"github.com/ralph/ralph/internal/textfile"
)

func writeCommand() *cli.Command {
	return &cli.Command{
		Name:        "write",
		Usage:       "save standard input in a file, making its folder",
		ArgsUsage:   "PATH",
		Description: examples("echo '# Notes' | ralph tools write notes/today.md", "date | ralph tools write notes/today.md --append"),
		Flags:       []cli.Flag{toggle("append", "add to the end of the file, on a line of its own")},
		Action:      writeAction,
	}
}

func writeAction(c *cli.Context) error {
	path := c.Args().First()
	if path == "" || c.NArg() > 1 {
		return operandsError(c)
	}
	text, err := io.ReadAll(c.App.Reader)
	if err != nil {
		return err
	}
	if c.Bool("append") {
		err = appendLines(path, text)
	} else {
		err = textfile.Replace(path, text, 0o644)
	}
	if err != nil {
		return err
	}
	return printJSON(c.App.Writer, struct {
		job.Outcome
		Path string `json:"path"`
	}{job.Outcome{Summary: "wrote " + path}, path})
}

// appendLines adds text in one write, so that scopes may share a file.
func appendLines(path string, text []byte) error {
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(old) > 0 && !bytes.HasSuffix(old, []byte("\n")) {
		text = append([]byte("\n"), text...)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(append(bytes.TrimSuffix(text, []byte("\n")), '\n'))
	return errors.Join(err, file.Close())
}
