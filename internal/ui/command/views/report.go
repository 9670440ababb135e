package views

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/view/report"
)

// ReportCommand is `ralph report`.
func ReportCommand() *cli.Command {
	return &cli.Command{
		Name:        "report",
		Usage:       "say what a run did, and how far each task is proved",
		Description: cmdline.Examples("ralph report", "ralph report -o report.html", "ralph report --format json"),
		Flags: []cli.Flag{
			cmdline.FormatFlag("md", "html", "json"),
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `FILE`, whose extension is the default format"},
			cmdline.LoopIDFlag(),
		},
		Action: reportAction,
	}
}

func reportAction(c *cli.Context) error {
	if err := cmdline.NoArguments(c); err != nil {
		return err
	}
	run, err := cmdline.FindRun(c)
	if err != nil {
		return err
	}
	r, err := run.Report(time.Now())
	if err != nil {
		return err
	}
	content, err := renderReport(c, r)
	if err != nil {
		return err
	}
	file := c.String("output")
	if file == "" || file == "-" {
		_, err = c.App.Writer.Write(content)
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return os.WriteFile(file, content, 0o644)
}

func renderReport(c *cli.Context, r *report.Report) (_ []byte, err error) {
	format := c.String("format")
	if !c.IsSet("format") {
		format = strings.ToLower(strings.TrimPrefix(filepath.Ext(c.String("output")), "."))
	}
	var out bytes.Buffer
	switch format {
	case "json":
		err = cmdline.PrintJSON(&out, r)
	case "html", "htm":
		err = r.WriteHTML(&out)
	default:
		err = r.WriteMarkdown(&out)
	}
	return out.Bytes(), err
}
