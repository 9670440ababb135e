package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/view/history"
)

// OldestTicket returns that of the question which an answer means if it names
// none. The id is as [Caller.FindAsking] takes it.
func (c Caller) OldestTicket(id string) (string, error) {
	run, err := c.FindAsking(id)
	if err != nil {
		return "", err
	}
	open, err := run.Questions()
	if err != nil || len(open) == 0 {
		return "", cmp.Or(err, errNoQuestion)
	}
	return open[0].Ticket, nil
}

// FindTicket returns the run that has a question open, and that question, or [ErrAnswered].
func (c Caller) FindTicket(ticket string) (Run, Asked, error) {
	run, err := c.runOfTicket(ticket)
	if err != nil {
		return Run{}, Asked{}, err
	}
	open, err := run.Questions()
	if at := slices.IndexFunc(open, func(q Asked) bool { return q.Ticket == ticket }); at >= 0 {
		return run, open[at], nil
	} else if err == nil {
		err = ErrAnswered
	}
	return Run{}, Asked{}, err
}

// runOfTicket replays nothing, so the question may be open no more.
func (c Caller) runOfTicket(ticket string) (Run, error) {
	parts := strings.SplitN(ticket, ".", 3)
	if len(parts) != 3 || parts[2] == "" {
		return Run{}, ErrAnswered
	}
	run, err := c.Find(parts[2])
	if err != nil {
		return Run{}, errors.Join(ErrAnswered, err)
	}
	return run, nil
}

// AnswerTicket answers the question that a ticket names, in whichever run.
func (c Caller) AnswerTicket(ticket string, words []string) (Run, Receipt, error) {
	run, past, err := c.answerTicket(ticket, words)
	if err != nil {
		return run, Receipt{}, err
	}
	return run, receiptFrom(past), nil
}

func (c Caller) answerTicket(ticket string, words []string) (Run, *history.Run, error) {
	if _, err := c.projectTo("answer a question"); err != nil {
		return Run{}, nil, err
	}
	run, err := c.runOfTicket(ticket)
	if err != nil {
		return run, nil, err
	}
	past, err := run.answer(Reply{Ticket: ticket, Words: words})
	return run, past, err
}

// AnswerFromAfar is for a person who has no terminal to continue the run in. If
// the run had ended only to wait for this, it is continued in a process of its own.
// An entry of the queue is left to the queue, which holds the night's limits.
func (c Caller) AnswerFromAfar(ctx context.Context, ticket string, words []string) (Run, Receipt, error) {
	run, past, err := c.answerTicket(ticket, words)
	if err != nil {
		return run, Receipt{}, err
	}
	if run.Queued() || !run.endedToAsk(ctx, past) {
		return run, receiptFrom(past), nil
	}
	if _, err := c.Launch(ctx, Request{Continue: &Continuation{Run: run.ID}}); err != nil && !run.Live() {
		return run, receiptFrom(past), fmt.Errorf("the answer is kept, but the run could not go on: %w", err)
	}
	return run, Receipt{To: ToLiveRun}, nil
}

// endedToAsk waits for the process of such a run to be gone.
func (r Run) endedToAsk(ctx context.Context, past *history.Run) bool {
	if past.Live {
		// It may have ended just before the answer reached it.
		var err error
		if past, err = r.load(nil); err != nil {
			return false
		}
	}
	ending := past.Loop.Status().Ending
	return ending != nil && ending.Reason == eventloop.Waiting && await(ctx, func() bool { return !r.Live() }) == nil
}
