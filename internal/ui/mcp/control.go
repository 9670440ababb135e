package mcp

import (
	"context"
	"slices"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/console"
)

// A receipt says what came of something that was asked of a run.
type receipt struct {
	ID string `json:"id"`
	message
}

type steerInput struct {
	which
	Text string `json:"text" jsonschema:"What the run's agents should know."`
}

func steer(_ context.Context, run ops.Run, in steerInput) (any, error) {
	sent, err := run.Steer(in.Text)
	return receipt{run.ID, message{console.Steered(run, sent)}}, err
}

type answerInput struct {
	which
	Ticket string `json:"ticket,omitempty" jsonschema:"The question's ticket, from run_status or run_wait. It names the run too, so id is then ignored. Default: the run's oldest open question."`
	Choice string `json:"choice,omitempty" jsonschema:"One of the question's choices, if it has any."`
	Text   string `json:"text,omitempty" jsonschema:"The answer to a question that has no choices, or else words to go with the choice."`
}

func (s *server) answer(ctx context.Context, in answerInput) (_ any, err error) {
	if in.Ticket == "" {
		if in.Ticket, err = s.caller.OldestTicket(in.ID); err != nil {
			return nil, err
		}
	}
	words := slices.DeleteFunc([]string{in.Choice, in.Text}, func(word string) bool { return word == "" })
	run, sent, err := s.caller.AnswerFromAfar(ctx, in.Ticket, words)
	if err != nil {
		return nil, err
	}
	said := console.Answered(run, sent)
	if sent.To == ops.ToLiveRun {
		// The status may have said to continue the run after the answer.
		said += " The run goes on by itself; follow it with run_wait."
	}
	return receipt{run.ID, message{said}}, nil
}

type stopInput struct {
	which
	Now bool `json:"now,omitempty" jsonschema:"Interrupt the running turn, and wait until the run has ended (--now)."`
}

func stop(ctx context.Context, run ops.Run, in stopInput) (any, error) {
	stopped, err := run.Stop(ctx, in.Now)
	return receipt{run.ID, message{console.Stopped(run, stopped)}}, err
}
