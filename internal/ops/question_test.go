package ops_test

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/ops"
)

func openQuestion(t *testing.T, run ops.Run) ops.Asked {
	t.Helper()
	open := testkit.Must(run.Questions())
	if len(open) != 1 {
		t.Fatalf("the open questions are %v, want one", open)
	}
	return open[0]
}

func TestATicketLastsAsLongAsItsQuestion(t *testing.T) {
	p := newProject(t)
	run := p.asking()
	askAgain := func() ops.Asked {
		testkit.Must(run.Rewind(t.Context(), 0, func(*ops.RewindProposal) error { return nil }))
		p.drive(continued(run), eventloop.Waiting)
		return openQuestion(t, run)
	}
	first := askAgain()
	p.drive(continued(run), eventloop.Waiting)
	equal(t, openQuestion(t, run).Ticket, first.Ticket)

	equal(t, askAgain().ID, first.ID)
	for _, ticket := range []string{first.Ticket, "", "1..", "1.x.no-such-run"} {
		_, _, err := p.AnswerFromAfar(t.Context(), ticket, []string{"approved"})
		equal(t, errors.Is(err, ops.ErrAnswered), true)
	}
	equal(t, len(run.Inbox().Messages()), 0)
}

func TestOfAnswersAtOnceOneIsTakenAndTheRunGoesOn(t *testing.T) {
	p := newProject(t)
	run := p.asking()
	ticket := openQuestion(t, run).Ticket
	var doors sync.WaitGroup
	var taken atomic.Int32
	for range 8 {
		doors.Go(func() {
			if _, receipt, err := p.AnswerFromAfar(t.Context(), ticket, []string{"approved"}); err == nil && receipt.To == ops.ToLiveRun {
				taken.Add(1)
			} else if !errors.Is(err, ops.ErrAnswered) {
				t.Errorf("an answer went to %q, with the error %v", receipt.To, err)
			}
		})
	}
	doors.Wait()
	equal(t, taken.Load(), 1)
	equal(t, testkit.Must(run.Wait(t.Context())).Reason, eventloop.Completed)
}
