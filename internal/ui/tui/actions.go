package tui

import (
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/console"
)

// An action asks something of the run, and says what came of it.
type action func(context.Context) (string, error)

func (a action) start() tea.Cmd {
	return func() tea.Msg {
		text, err := a(context.Background())
		return outcome{text, err}
	}
}

func (m *model) steer(text string) action {
	return func(context.Context) (string, error) {
		receipt, err := m.Run.Steer(text)
		return console.Steered(m.Run, receipt), err
	}
}

// answer reaches the question that was on the screen, or none.
func (m *model) answer(question int, text string) action {
	return func(context.Context) (string, error) {
		receipt, err := m.Run.Answer(ops.Reply{Question: question, Words: strings.SplitN(strings.TrimSpace(text), " ", 2)})
		return console.Answered(m.Run, receipt), err
	}
}

func (m *model) pause() action {
	return func(ctx context.Context) (string, error) {
		already, err := m.Run.Pause(ctx)
		return console.Paused(m.Run, already), err
	}
}

func (m *model) resume() action {
	return func(ctx context.Context) (string, error) {
		resumed, err := m.Run.Resume(ctx)
		return console.Resumed(m.Run, resumed), err
	}
}

func (m *model) stop(now bool) action {
	return func(ctx context.Context) (string, error) {
		stopped, err := m.Run.Stop(ctx, now)
		return console.Stopped(m.Run, stopped), err
	}
}
