package run

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/tui"
)

// TUICommand is `ralph tui`.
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
	if !cmdline.OnTerminal() || cmdline.DumbTerminal() {
		return errors.New("`ralph tui` needs a terminal that can move its cursor; without one, use `ralph status` or `ralph logs --follow`")
	}
	run, err := cmdline.Caller(c).Attend(c.String("loop-id"))
	if err != nil {
		return err
	}
	ctx, stop := cmdline.Interruptible(c.Context)
	defer stop()
	if err := tui.Show(ctx, tui.Options{Run: run, Color: cmdline.WantsColor(c)}); err != nil || !run.Live() {
		return err
	}
	return cmdline.PrintPlain(c, goesOn(run))
}
