package run

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/tui"
)

func TUICommand() *cli.Command {
	return &cli.Command{
		Name:        "tui",
		Usage:       "watch and steer a run, or look back over one; leaving does not stop it",
		Description: cmdline.Examples("ralph tui", "ralph tui --loop-id 221501"),
		Flags:       []cli.Flag{cmdline.LoopIDFlag()},
		Before:      cmdline.NoArguments,
		Action:      tuiAction,
	}
}

func tuiAction(c *cli.Context) error {
	if err := cmdline.RefuseAgents("open the terminal UI"); err != nil {
		return err
	}
	if !cmdline.OnTerminal() || cmdline.DumbTerminal() {
		return errors.New("`ralph tui` needs a terminal that can move its cursor; without one, use `ralph status` or `ralph logs --follow`")
	}
	w, run, err := cmdline.FindRun(c.String("loop-id"))
	if err != nil {
		return err
	}
	ctx, stop := cmdline.Interruptible(c.Context)
	defer stop()
	remote := ops.Remote{Workspace: w, Run: run}
	if err := tui.Show(ctx, tui.Options{Remote: remote, Color: cmdline.WantsColor(c)}); err != nil || !remote.Live() {
		return err
	}
	return cmdline.PrintPlain(c, goesOn(run))
}
