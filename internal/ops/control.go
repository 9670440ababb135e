// Package ops stops, pauses, resumes and steers a run from another process.
// Each deed goes through the run's inbox, and returns a sentence for the person.
package ops

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/view/history"
)

// A Remote is a run that some other process may be running.
type Remote struct {
	Workspace *workspace.Workspace
	Run       workspace.Run
}

// A NotLiveError says that no process is running the run.
type NotLiveError struct{ ID string }

func (e *NotLiveError) Error() string {
	return fmt.Sprintf("the run %s is not live; `ralph status%s` says how it ended", e.ID, workspace.Selector(e.ID))
}

// Stop ends the run after its running work. With now it interrupts that work,
// and returns when the run has ended.
func (r Remote) Stop(ctx context.Context, now bool) (string, error) {
	status, err := r.status()
	if err != nil {
		return "", err
	}
	stop := &eventloop.Stop{Ending: eventloop.Ending{Reason: eventloop.Stopped, Detail: "a stop was requested"}, Now: now}
	if err := r.send(ctx, journal.Input{Stop: stop}); err != nil {
		return "", err
	}
	if !now && len(status.Running) > 0 {
		return fmt.Sprintf("The run stops when its running work ends (`%s` does not wait). Then: %s", r.command("stop --now"), r.command("run --continue")), nil
	}
	if err := await(ctx, func() bool { return !r.Live() }); err != nil {
		return "", err
	}
	return r.ending()
}

func (r Remote) ending() (string, error) {
	past, err := history.Load(r.Workspace, r.Run, nil)
	if err != nil {
		return "", err
	}
	ending := past.Loop.Status().Ending
	if ending == nil {
		ending = &eventloop.Ending{Reason: eventloop.Crashed}
	}
	return fmt.Sprintf("The run has ended (%s). Next: %s", ending.Reason, history.NextCommand(past.Loop, *ending)), nil
}

// Pause holds back new work.
func (r Remote) Pause(ctx context.Context) (string, error) {
	status, err := r.status()
	if err != nil || status.Paused {
		return "The run is paused already. Next: " + r.command("resume"), err
	}
	return "Paused: running work goes on to its end, and no more starts. Next: " + r.command("resume"),
		r.send(ctx, journal.Input{Pause: &eventloop.Pause{}})
}

// Resume ends a pause or a hook's suspension, or else a wait for a provider.
func (r Remote) Resume(ctx context.Context) (string, error) {
	switch status, err := r.status(); {
	case err != nil:
		return "", err
	case status.Stopping:
		return "", fmt.Errorf("the run is stopping; when it has ended, use `%s`", r.command("run --continue"))
	case status.Paused:
		return "Resumed.", r.send(ctx, journal.Input{Pause: &eventloop.Pause{Off: true}})
	case status.Wait != nil && status.Wait.Trouble != nil:
		return "The wait for " + status.Wait.Backend + " is lifted.", r.send(ctx, journal.Input{RetryNow: &eventloop.RetryNow{}})
	case len(status.Questions) > 0:
		return "The run is not paused, but a question is open. Next: " + history.AnswerCommand(status.Questions[0]), nil
	}
	return "The run is not paused.", nil
}

// command spells one of ralph's for this run.
func (r Remote) command(words string) string { return "ralph " + words + workspace.Selector(r.Run.ID) }

// Live reports that a process is running the run.
func (r Remote) Live() bool {
	holder := r.Workspace.Holder()
	return holder != nil && holder.Run == r.Run.ID
}

// status is that of a live run. One that has not begun has the zero status.
func (r Remote) status() (eventloop.Status, error) {
	if !r.Live() {
		return eventloop.Status{}, &NotLiveError{r.Run.ID}
	}
	past, err := history.Load(r.Workspace, r.Run, nil)
	if _, starting := errors.AsType[*history.NotBegunError](err); starting {
		return eventloop.Status{}, nil
	} else if err != nil {
		return eventloop.Status{}, err
	}
	return past.Loop.Status(), nil
}

// send gives the run a while to take a message, so that the next command sees its effect.
func (r Remote) send(ctx context.Context, in journal.Input) error {
	const patience = 10 * time.Second
	box := r.Run.Inbox()
	if err := box.Send(in); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	// The message is durable, so a run that is slow to take it is no failure.
	_ = await(ctx, func() bool { return len(box.Messages()) == 0 || !r.Live() })
	return nil
}

func await(ctx context.Context, done func() bool) error {
	const interval = 25 * time.Millisecond
	for !done() {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(interval):
		}
	}
	return nil
}
