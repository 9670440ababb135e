package run

import (
	"context"
	"errors"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v2"
	"golang.org/x/sys/unix"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/console"
	"github.com/ralph/ralph/internal/ui/tui"
)

// wantsTUI reports that a person is at a terminal, and has not asked for plain lines.
func wantsTUI(c *cli.Context, request ops.Request) bool {
	caller := cmdline.Caller(c)
	if !cmdline.OnTerminal() || cmdline.DumbTerminal() || caller.IsAgent() || c.Bool("no-tui") || request.Step {
		return false
	}
	// `ralph run &` would be suspended as soon as it touched the terminal.
	group, err := unix.IoctlGetInt(unix.Stdin, unix.TIOCGPGRP)
	return err == nil && group == unix.Getpgrp() && !caller.Flags(request).Quiet
}

// runWatched leaves the run to a child and shows it. A signal to this process
// interrupts the run, but for the hangup of a terminal that is closed.
func runWatched(c *cli.Context, request ops.Request) error {
	ctx, stop := signal.NotifyContext(c.Context, syscall.SIGINT, syscall.SIGTERM)
	defer stop()
	child, err := cmdline.Caller(c).Detach(ctx, request, true, ownStreams())
	if err != nil {
		return err
	}
	if child.Run == nil {
		return cmdline.ExitStatus(child.Wait())
	}
	if ctx.Err() == nil {
		defer context.AfterFunc(ctx, child.Interrupt)()
	}
	run := *child.Run
	err = tui.Show(child.Context(), tui.Options{Run: run, Color: cmdline.WantsColor(c), Interrupt: child.Interrupt})
	if child.Context().Err() == nil && run.Live() {
		return errors.Join(err, cmdline.PrintPlain(c, goesOn(run)))
	}
	status := child.Wait()
	if err := cmdline.PrintPlain(c, console.LastWords(run.ConsoleLog(), child.Address.LogOffset, status)); err != nil {
		return err
	}
	return cmdline.ExitStatus(status)
}
