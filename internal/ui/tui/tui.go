// Package tui shows a run on a terminal. It reads the journal and the jobs'
// logs, and speaks to the run through its inbox, so closing it disturbs nothing.
//
// One goroutine follows the run and sends a snapshot when something that is
// shown has changed. The model draws the latest one, and otherwise sleeps.
package tui

import (
	"context"
	"errors"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/ralph/ralph/internal/ops"
)

// Options say what to show, and how.
type Options struct {
	Run   ops.Run
	Color bool
	// Interrupt, if set, is what Ctrl-C does. Otherwise it closes the view.
	Interrupt func()
}

// Show takes over the terminal until the person leaves or ctx ends, and then restores it.
func Show(ctx context.Context, o Options) error {
	// The sixteen colours are the terminal's own, so they suit a light one and a dark one.
	profile := colorprofile.ASCII
	if o.Color {
		profile = colorprofile.ANSI
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	program := tea.NewProgram(&model{Options: o}, tea.WithColorProfile(profile), tea.WithoutSignalHandler())
	followed := make(chan error, 1)
	go func() {
		followed <- follow(ctx, o.Run, func(s *snapshot) { program.Send(s) })
		program.Quit()
	}()
	_, err := program.Run()
	cancel()
	return errors.Join(err, <-followed)
}
