package steer

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/outbox"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/view/history"
)

// steer sends a person's events to the run that can still take them.
func steer(c *cli.Context, events []eventloop.Event) error {
	inputs := make([]journal.Input, len(events))
	for i, e := range events {
		if e.Topic != eventloop.TopicGuidance {
			inputs[i].Injected = &eventloop.Injected{Event: e}
			continue
		}
		if strings.TrimSpace(e.Payload.Text()) == "" {
			return errors.New("the guidance is empty; say what the agents should know")
		}
		inputs[i].Guidance = &eventloop.Guidance{Text: e.Payload.Text()}
	}
	w, run, err := cmdline.FindRun(c.String("loop-id"))
	if errors.Is(err, workspace.ErrNoRun) {
		return steerNoRun(c, events, inputs)
	} else if err != nil {
		return err
	}
	past, err := history.Load(w, run, nil)
	if _, starting := errors.AsType[*history.NotBegunError](err); starting && past.Live {
		return sendAll(run.Inbox(), inputs)
	} else if starting || err == nil && past.State() == history.Completed {
		return steerNoRun(c, events, inputs)
	} else if err != nil {
		return err
	}
	// A copy of the run says now, and not in its log, if it would refuse.
	for _, in := range inputs {
		if _, err := past.Loop.Step(time.Now(), in.Unwrap()); err != nil {
			return err
		}
	}
	if !past.Live {
		cmdline.Notify("no run is live; this waits for `ralph run --continue`")
	}
	return sendAll(run.Inbox(), inputs)
}

// steerNoRun keeps guidance for the next run, and any other event in a file.
func steerNoRun(c *cli.Context, events []eventloop.Event, inputs []journal.Input) error {
	w, err := workspace.Find()
	if err != nil {
		return err
	}
	if inputs[0].Guidance != nil {
		cmdline.Notify("no run is under way; the next one will get this guidance")
		return sendAll(w.NextInbox(), inputs)
	}
	file := cmp.Or(c.String("file"), w.Path(workspace.DefaultEvents))
	cmdline.Notify("no run is under way, so the event is only written to " + file)
	return errors.Join(w.HideRuntimeFiles(), outbox.Append(file, events...))
}

func sendAll(box journal.Inbox, inputs []journal.Input) error {
	for _, in := range inputs {
		if err := box.Send(in); err != nil {
			return err
		}
	}
	return nil
}
