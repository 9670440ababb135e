package main

import (
	"context"
	"errors"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v2"
	"golang.org/x/sys/unix"

	"github.com/ralph/ralph/internal/console"
	"github.com/ralph/ralph/internal/control"
	"github.com/ralph/ralph/internal/detach"
	"github.com/ralph/ralph/internal/history"
	"github.com/ralph/ralph/internal/journal"
	"github.com/ralph/ralph/internal/tui"
)

// wantsTUI reports that a person is at a terminal, and has not asked for plain lines.
func wantsTUI(c *cli.Context) bool {
	if !onTerminal() || dumbTerminal() || inTurn() || c.Bool("no-tui") || c.Bool("step") || c.Bool("dry-run") {
		return false
	}
	// `ralph run &` would be suspended as soon as it touched the terminal.
	group, err := unix.IoctlGetInt(unix.Stdin, unix.TIOCGPGRP)
	return err == nil && group == unix.Getpgrp() && !sessionFlags(c, frozenFlags(c)).Quiet
}

// frozenFlags leaves any fault with the run to be told by whatever continues it.
func frozenFlags(c *cli.Context) journal.Flags {
	if c.Bool("continue") {
		if w, run, err := findRun(c.String("loop-id")); err == nil {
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
		return exitStatus(child.Wait())
	}
	if ctx.Err() == nil {
		defer context.AfterFunc(ctx, child.Interrupt)()
	}
	w, run, err := runAt(*child.Address)
	if err != nil {
		return err
	}
	remote := control.Remote{Workspace: w, Run: run}
	err = tui.Show(child.Context(), tui.Options{Remote: remote, Color: wantsColor(c), Interrupt: child.Interrupt})
	if child.Context().Err() == nil && remote.Live() {
		return errors.Join(err, printPlain(c, goesOn(run)))
	}
	status := child.Wait()
	if err := printPlain(c, console.LastWords(run.ConsoleLog(), child.Address.LogOffset, status)); err != nil {
		return err
	}
	return exitStatus(status)
}
