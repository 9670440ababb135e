package tui

import (
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/console"
)

// An outcome is what came of something that was asked of the run.
type outcome struct {
	text string
	err  error
}

func (m *model) steer(text string) tea.Cmd {
	return func() tea.Msg {
		receipt, err := m.Run.Steer(text)
		return outcome{console.Steered(m.Run, receipt), err}
	}
}

// answer reaches the question that was on the screen, or none.
func (m *model) answer(question int, text string) tea.Cmd {
	return func() tea.Msg {
		receipt, err := m.Run.Answer(ops.Reply{Question: question, Words: strings.SplitN(strings.TrimSpace(text), " ", 2)})
		return outcome{console.Answered(m.Run, receipt), err}
	}
}

func (m *model) pause() tea.Cmd {
	return func() tea.Msg {
		already, err := m.Run.Pause(context.Background())
		return outcome{console.Paused(m.Run, already), err}
	}
}

func (m *model) resume() tea.Cmd {
	return func() tea.Msg {
		resumed, err := m.Run.Resume(context.Background())
		return outcome{console.Resumed(m.Run, resumed), err}
	}
}

func (m *model) stop(now bool) tea.Cmd {
	return func() tea.Msg {
		stopped, err := m.Run.Stop(context.Background(), now)
		return outcome{console.Stopped(m.Run, stopped), err}
	}
}
