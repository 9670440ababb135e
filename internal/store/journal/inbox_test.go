package journal_test

import (
	"errors"
	"testing"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
)

func TestALateMessageThatNamedItsRunIsNotPassedOn(t *testing.T) {
	late, next := journal.Inbox(t.TempDir()), journal.Inbox(t.TempDir())
	guidance := func(text string) journal.Input { return journal.Input{Guidance: &eventloop.Guidance{Text: text}} }
	if err := errors.Join(late.SendNamed(guidance("this run")), late.Send(guidance("any run")), late.MoveTo(next)); err != nil {
		t.Fatal(err)
	}
	if got := next.Messages(); len(got) != 1 || got[0].Guidance.Text != "any run" {
		t.Errorf("the next run got %+v, want only the message that named no run", got)
	}
}
