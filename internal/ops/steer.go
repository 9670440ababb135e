package ops

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/outbox"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/view/history"
)

// Steer gives guidance for every later prompt. If the run is over, the next one
// gets it, unless this one was found by name.
func (r Run) Steer(text string) (Receipt, error) {
	if err := r.permit("steer a run"); err != nil {
		return Receipt{}, err
	}
	e := Emission{Topic: eventloop.TopicGuidance, Payloads: []eventloop.Payload{eventloop.PayloadOf(text)}}
	events, err := e.events()
	if err != nil {
		return Receipt{}, err
	}
	return r.deliver(e, events)
}

// inject sends events from outside a turn.
func (c Caller) inject(e Emission, events []eventloop.Event) (Receipt, error) {
	run, err := c.findTo("steer a run", e.Run)
	if errors.Is(err, workspace.ErrNoRun) && e.Run == "" {
		return c.keep(e, events)
	} else if err != nil {
		return Receipt{}, err
	}
	return run.deliver(e, events)
}

// deliver sends events to the run, if it can still take them.
func (r Run) deliver(e Emission, events []eventloop.Event) (Receipt, error) {
	past, err := r.load(nil)
	_, notBegun := errors.AsType[*history.NotBegunError](err)
	switch {
	case err != nil && !notBegun:
		return Receipt{}, err
	case notBegun && !past.Live, isOver(past.Loop):
		if r.named {
			return Receipt{}, fmt.Errorf("the run %s is over, so nothing was sent; guidance that names no run waits for the next one", r.ID)
		}
		return r.caller.keep(e, events)
	}
	send := r.Inbox().Send
	if r.named {
		send = r.Inbox().SendNamed
	}
	return receiptFrom(past), post(send, past.Loop, events)
}

// keep holds guidance for the next run, and any other event in a file.
func (c Caller) keep(e Emission, events []eventloop.Event) (Receipt, error) {
	w, err := c.Project()
	if err != nil {
		return Receipt{}, err
	}
	if e.Topic == eventloop.TopicGuidance {
		return Receipt{To: ToNextRun}, post(w.NextInbox().Send, nil, events)
	}
	file := cmp.Or(e.File, w.Path(workspace.DefaultEvents))
	if err := w.HideRuntimeFiles(); err != nil {
		return Receipt{}, err
	}
	return Receipt{To: ToFile, File: file}, outbox.Append(files.From(c.Dir, file), events...)
}

// post sends all or none. A copy of the run, if there is one, says now and not
// in its log that it would refuse.
func post(send func(journal.Input) error, replica *eventloop.Loop, events []eventloop.Event) (err error) {
	inputs := make([]journal.Input, len(events))
	for i, e := range events {
		if inputs[i], err = inputFor(e); err == nil && replica != nil {
			_, err = replica.Step(time.Now(), inputs[i].Unwrap())
		}
		if err != nil {
			return err
		}
	}
	for _, in := range inputs {
		if err := send(in); err != nil {
			return err
		}
	}
	return nil
}

func inputFor(e eventloop.Event) (journal.Input, error) {
	if e.Topic != eventloop.TopicGuidance {
		return journal.Input{Injected: &eventloop.Injected{Event: e}}, nil
	}
	if strings.TrimSpace(e.Payload.Text()) == "" {
		return journal.Input{}, errors.New("the guidance is empty; say what the agents should know")
	}
	return journal.Input{Guidance: &eventloop.Guidance{Text: e.Payload.Text()}}, nil
}
