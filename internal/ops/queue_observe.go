package ops

import (
	"errors"
	"fmt"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/view/history"
)

// An entryObserver keeps the store up with an entry's run. It shows little, since
// the run has its logs, and its warnings were given when it was added.
type entryObserver struct {
	*worker
	unwatched
}

func (o entryObserver) Step(step journal.Step) {
	var err error
	var used history.Totals
	if used.Add(step); used.CostUSD > 0 || used.Unpriced && !o.entry.Unpriced {
		err = o.update(func(e *stored.Entry) { e.CostUSD, e.Unpriced = e.CostUSD+used.CostUSD, e.Unpriced || used.Unpriced })
	} else if step.Resumed != nil {
		err = o.update(func(e *stored.Entry) { e.Retry = false })
	}
	for _, effect := range step.Effects {
		err = errors.Join(err, o.noteWait(effect))
	}
	if err != nil {
		o.tell(err.Error())
	}
	o.site.step(step)
}

// noteWait lets a listing tell an entry that waits for its provider from one at work.
func (o entryObserver) noteWait(effect eventloop.Effect) error {
	const width = 400
	var reason string
	if wait, ok := effect.(eventloop.Wait); ok && wait.Trouble != nil {
		reason = plain.Line(fmt.Sprintf("it waits for %s until %s: %s", wait.Backend, wait.Until.Local().Format(time.TimeOnly), wait.Trouble.Message), width)
		o.tell(reason)
	} else if _, starts := effect.(eventloop.StartTurn); !starts || o.entry.Reason == "" {
		return nil
	}
	return o.update(func(e *stored.Entry) { e.Reason = reason })
}

func (o entryObserver) Notice(text string) { o.tell(text) }
