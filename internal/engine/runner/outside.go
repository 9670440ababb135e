package runner

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
)

// poll goes by the wall clock, so that a wait ends on time after a laptop's sleep.
func (r *Runner) poll() error {
	if err := r.takeRequests(); err != nil {
		return err
	}
	status, now := r.Player.Loop.Status(), time.Now()
	awake := status.Wait != nil && !now.Before(status.Wait.Until)
	if awake || r.working > 0 && now.Sub(r.Player.At) >= Heartbeat {
		return r.feed(journal.Record{})
	}
	return nil
}

// takeRequests acts on the stop file and on the messages in the inbox.
func (r *Runner) takeRequests() error {
	if _, err := os.Lstat(r.StopFile); err == nil && r.Player.Loop.Status().Ending == nil {
		os.Remove(r.StopFile)
		if err := r.stop(eventloop.Stopped, "a stop was requested", false); err != nil {
			return err
		}
	}
	for _, m := range r.Inbox.Messages() {
		if err := r.takeMessage(m); err != nil {
			return err
		}
		if err := r.Inbox.Remove(m); err != nil {
			return err
		}
	}
	return nil
}

func (r *Runner) takeMessage(m journal.Message) error {
	// A stop or a pause was meant for a session that has ended since.
	stale := (m.Stop != nil || m.Pause != nil) && r.Player.Loop.Status().Ending != nil
	if r.Taken[m.Name] || stale {
		return nil
	}
	err := m.Err
	if err == nil {
		err = r.feed(journal.Record{Input: m.Input, Message: m.Name})
		if _, refused := errors.AsType[Refusal](err); !refused {
			return err
		}
	}
	r.Warn(fmt.Errorf("a message to the run was not used: %w", err))
	return nil
}

func (r *Runner) onlyAnAnswerHelps(status eventloop.Status) bool {
	return !r.Attended && r.working == 0 && !r.sideTasks.pending() && status.Wait == nil && !status.Paused && len(status.Questions) > 0
}

func (r *Runner) stopForAnswer(status eventloop.Status) error {
	before := r.Player.Seq
	if err := r.takeRequests(); err != nil || r.Player.Seq != before {
		return err
	}
	return r.stop(eventloop.Waiting, status.Questions[0].Hat+" waits for an answer", false)
}
