package ops

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/view/history"
)

// Asked is a question that a run has open.
type Asked struct {
	eventloop.Question
	Since time.Time
	// Ticket names this asking and no other. The question's id would not: another
	// run has the same ids, and so has this one after a rewind.
	Ticket string
	// ByAgent reports that an agent asks, and no `ask` hat.
	ByAgent bool
}

// Questions lists those that are open, oldest first.
func (r Run) Questions() ([]Asked, error) {
	_, open, err := r.questions()
	return open, err
}

func (r Run) questions() (past *history.Run, open []Asked, err error) {
	// Messages come first: one that the run takes meanwhile is then in its journal.
	sent, since := r.Inbox().Messages(), map[int]time.Time{}
	past, err = r.load(func(step journal.Step) {
		for _, effect := range step.Effects {
			// A resumed run asks again.
			if asked, ok := effect.(eventloop.Asked); ok && since[asked.ID].IsZero() {
				since[asked.ID] = step.At
			}
		}
	})
	if err != nil {
		return nil, nil, err
	}
	for _, q := range history.Unanswered(past.Loop.Status().Questions, sent) {
		ticket := strconv.Itoa(q.ID) + "." + strconv.FormatInt(since[q.ID].UnixMicro(), 36) + "." + r.ID
		hat := past.Loop.Workflow().Hat(q.Hat)
		open = append(open, Asked{q, since[q.ID], ticket, hat != nil && hat.Ask == nil && len(q.Choices) == 0})
	}
	return past, open, nil
}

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
	parts := strings.SplitN(ticket, ".", 3)
	if len(parts) != 3 || parts[2] == "" {
		return Run{}, Asked{}, ErrAnswered
	}
	run, err := c.Find(parts[2])
	if err != nil {
		return Run{}, Asked{}, errors.Join(ErrAnswered, err)
	}
	open, err := run.Questions()
	if at := slices.IndexFunc(open, func(q Asked) bool { return q.Ticket == ticket }); at >= 0 {
		return run, open[at], nil
	} else if err == nil {
		err = ErrAnswered
	}
	return Run{}, Asked{}, err
}
