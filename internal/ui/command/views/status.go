// Package views holds the commands that show a run and change nothing.
package views

import (
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/console"
	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/report"
)

// StatusCommand is `ralph status`.
func StatusCommand() *cli.Command {
	return &cli.Command{
		Name:        "status",
		Usage:       "say what a run is doing, or how it ended",
		Description: cmdline.Examples("ralph status", "ralph status --format json"),
		Flags:       []cli.Flag{cmdline.FormatFlag("text", "json"), cmdline.LoopIDFlag()},
		Action:      statusAction,
	}
}

func statusAction(c *cli.Context) error {
	if err := cmdline.NoArguments(c); err != nil {
		return err
	}
	asJSON := cmdline.WantsJSON(c)
	status, err := loadStatus(c)
	switch none, absent := history.NoStatus(err); {
	case absent && asJSON:
		return cmdline.PrintJSON(c.App.Writer, none)
	case absent:
		return cmdline.PrintPlain(c, "No run: "+err.Error()+"\n")
	case err != nil:
		return err
	case asJSON:
		return cmdline.PrintJSON(c.App.Writer, status)
	}
	return cmdline.PrintPlain(c, console.Status(status, time.Now()))
}

func loadStatus(c *cli.Context) (report.Status, error) {
	run, err := cmdline.FindRun(c)
	if err != nil {
		return report.Status{}, err
	}
	defer cmdline.CollectLess()()
	return run.Status(time.Now())
}
