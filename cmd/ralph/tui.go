package main

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/tui"
)

func tuiCommand() *cli.Command {
	return &cli.Command{
		Name:        "tui",
		Usage:       "watch and steer a run, or look back over one; leaving does not stop it",
		Description: examples("ralph tui", "ralph tui --loop-id 221501"),
		Flags:       []cli.Flag{loopIDFlag()},
		Before:      noArguments,
		Action:      tuiAction,
	}
}

func tuiAction(c *cli.Context) error {
	if err := refuseAgents("open the terminal UI"); err != nil {
		return err
	}
	if !onTerminal() || dumbTerminal() {
		return errors.New("`ralph tui` needs a terminal that can move its cursor; without one, use `ralph status` or `ralph logs --follow`")
	}
	w, run, err := findRun(c.String("loop-id"))
	if err != nil {
		return err
	}
	ctx, stop := interruptible(c.Context)
	defer stop()
	remote := ops.Remote{Workspace: w, Run: run}
	if err := tui.Show(ctx, tui.Options{Remote: remote, Color: wantsColor(c)}); err != nil || !remote.Live() {
		return err
	}
	return printPlain(c, goesOn(run))
}
