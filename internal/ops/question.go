package ops

import (
	"strconv"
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
	_, open, err := r.questions(nil)
	return open, err
}

// questions shows each step to visit, which may be nil.
func (r Run) questions(visit func(journal.Step)) (past *history.Run, open []Asked, err error) {
	// Messages come first: one that the run takes meanwhile is then in its journal.
	sent, since := r.Inbox().Messages(), map[int]time.Time{}
	past, err = r.load(func(step journal.Step) {
		for _, effect := range step.Effects {
			// A resumed run asks again.
			if asked, ok := effect.(eventloop.Asked); ok && since[asked.ID].IsZero() {
				since[asked.ID] = step.At
			}
		}
		if visit != nil {
			visit(step)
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
