package ops

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/view/history"
)

// Guidance is what a person has said that later turns will be shown.
type Guidance struct {
	Advice []eventloop.Advice
	// Receipt says whose turns those are: a run's, or the next run's.
	Receipt
	inbox journal.Inbox
}

// Guidance lists what stands for a run, which is as [Caller.Find] takes it. With
// no run to take any, it lists what waits for the next.
func (c Caller) Guidance(id string) (Guidance, error) {
	const action = "list or withdraw guidance"
	run, err := c.findTo(action, id)
	if err == nil {
		if g, open, err := run.guidance(); open || err != nil {
			return g, err
		}
		if id != "" {
			return Guidance{}, fmt.Errorf("the run %s is over, so no guidance stands for it", run.ID)
		}
	} else if !errors.Is(err, workspace.ErrNoRun) || id != "" {
		return Guidance{}, err
	}
	w, err := c.projectTo(action)
	if err != nil {
		return Guidance{}, err
	}
	g := Guidance{Receipt: Receipt{To: ToNextRun}, inbox: w.NextInbox()}
	for _, m := range g.inbox.Messages() {
		if m.Guidance != nil {
			g.add(eventloop.Advice{Text: m.Guidance.Text})
		}
	}
	return g, nil
}

// guidance counts in the messages that the run has yet to take.
func (r Run) guidance() (g Guidance, open bool, err error) {
	// Messages come first: one that the run takes meanwhile is then in its journal.
	sent := r.Inbox().Messages()
	past, err := r.load(nil)
	if _, notBegun := errors.AsType[*history.NotBegunError](err); notBegun && !past.Live {
		return g, false, nil
	} else if err != nil || isOver(past.Loop) {
		return g, false, err
	}
	for _, m := range sent {
		// What the copy refuses, the run has taken already or will refuse too.
		_, _ = past.Loop.Step(time.Now(), m.Unwrap())
	}
	g = Guidance{Receipt: receiptFrom(past), inbox: r.Inbox()}
	g.add(past.Loop.Advice()...)
	return g, true, nil
}

func (g *Guidance) add(advice ...eventloop.Advice) {
	for _, a := range advice {
		if !slices.Contains(g.Advice, a) {
			g.Advice = append(g.Advice, a)
		}
	}
}

// Withdraw takes back pieces of guidance, all or none, by their places in
// [Caller.Guidance] from 1. It returns those pieces.
func (c Caller) Withdraw(id string, numbers []int) (Guidance, error) {
	g, err := c.Guidance(id)
	if err != nil {
		return g, err
	}
	taken := Guidance{Receipt: g.Receipt}
	for _, n := range numbers {
		if n < 1 || n > len(g.Advice) {
			return g, fmt.Errorf("there is no guidance %d; `ralph guidance` lists the %d that stand", n, len(g.Advice))
		}
		taken.add(g.Advice[n-1])
	}
	for _, a := range taken.Advice {
		err = errors.Join(err, g.withdraw(a))
	}
	return taken, err
}

func (g Guidance) withdraw(a eventloop.Advice) (err error) {
	if g.To != ToNextRun {
		return g.inbox.SendNamed(journal.Input{Withdrawn: &eventloop.Withdrawn{Advice: a}})
	}
	for _, m := range g.inbox.Messages() {
		if m.Guidance != nil && m.Guidance.Text == a.Text {
			err = errors.Join(err, g.inbox.Remove(m))
		}
	}
	return err
}
