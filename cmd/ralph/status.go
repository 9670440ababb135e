package main

import (
	"errors"
	"runtime/debug"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/ui/console"
	"github.com/ralph/ralph/internal/view/history"
)

func statusCommand() *cli.Command {
	return &cli.Command{
		Name:        "status",
		Usage:       "say what a run is doing, or how it ended",
		Description: examples("ralph status", "ralph status --format json"),
		Flags:       []cli.Flag{formatFlag("text", "json"), loopIDFlag()},
		Action:      statusAction,
	}
}

func statusAction(c *cli.Context) error {
	if err := noArguments(c); err != nil {
		return err
	}
	asJSON := wantsJSON(c)
	status, err := loadStatus(c.String("loop-id"))
	_, notBegun := errors.AsType[*history.NotBegunError](err)
	switch absent := notBegun || errors.Is(err, workspace.ErrNoRun); {
	case absent && asJSON:
		return printJSON(c.App.Writer, map[string]string{"state": "none", "reason": "no_run", "detail": err.Error(), "next": "ralph run"})
	case absent:
		return printPlain(c, "No run: "+err.Error()+"\n")
	case err != nil:
		return err
	case asJSON:
		return printJSON(c.App.Writer, status)
	}
	return printPlain(c, console.Status(status, time.Now()))
}

func loadStatus(id string) (history.Status, error) {
	w, run, err := findRun(id)
	if err != nil {
		return history.Status{}, err
	}
	// A replay keeps almost nothing, and collecting so small a heap would take a third of its time.
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	story := &history.Story{Keep: 64}
	past, err := history.Load(w, run, story.Add)
	if err != nil {
		return history.Status{}, err
	}
	return past.Status(story, time.Now()), nil
}
