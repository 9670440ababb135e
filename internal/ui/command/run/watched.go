package run

import (
	"context"
	"errors"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v2"
	"golang.org/x/sys/unix"

	"github.com/ralph/ralph/internal/engine/detach"
	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/console"
	"github.com/ralph/ralph/internal/ui/tui"
	"github.com/ralph/ralph/internal/view/history"
)

// wantsTUI reports that a person is at a terminal, and has not asked for plain lines.
func wantsTUI(c *cli.Context) bool {
	if !cmdline.OnTerminal() || cmdline.DumbTerminal() || cmdline.InTurn() || c.Bool("no-tui") || c.Bool("step") || c.Bool("dry-run") {
		return false
	}
	// `ralph run &` would be suspended as soon as it touched the terminal.
	group, err := unix.IoctlGetInt(unix.Stdin, unix.TIOCGPGRP)
	return err == nil && group == unix.Getpgrp() && !sessionFlags(c, frozenFlags(c)).Quiet
}

// frozenFlags leaves any fault with the run to be told by whatever continues it.
func frozenFlags(c *cli.Context) journal.Flags {
	if c.Bool("continue") {
		if w, run, err := cmdline.FindRun(c.String("loop-id")); err == nil {
			if past, err := history.Load(w, run, nil); err == nil {
				return past.Setup.Flags
			}
		}
	}
	return journal.Flags{}
}

// runWatched leaves the run to a child and shows it. A signal to this process
// interrupts the run, but for the hangup of a terminal that is closed.
func runWatched(c *cli.Context) error {
	ctx, stop := signal.NotifyContext(c.Context, syscall.SIGINT, syscall.SIGTERM)
	defer stop()
	child, err := detach.Start(ctx, detach.Watched)
	if err != nil {
		return err
	}
	if child.Address == nil {
		return cmdline.ExitStatus(child.Wait())
	}
	if ctx.Err() == nil {
		defer context.AfterFunc(ctx, child.Interrupt)()
	}
	w, run, err := runAt(*child.Address)
	if err != nil {
		return err
	}
	remote := ops.Remote{Workspace: w, Run: run}
	err = tui.Show(child.Context(), tui.Options{Remote: remote, Color: cmdline.WantsColor(c), Interrupt: child.Interrupt})
	if child.Context().Err() == nil && remote.Live() {
		return errors.Join(err, cmdline.PrintPlain(c, goesOn(run)))
	}
	status := child.Wait()
	if err := cmdline.PrintPlain(c, console.LastWords(run.ConsoleLog(), child.Address.LogOffset, status)); err != nil {
		return err
	}
	return cmdline.ExitStatus(status)
}
