// Package history reads what became of a run from its journal. It only reads,
// so it works from any process, during the run or after it.
package history

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/pace"
)

// A Run is a run as its journal has it.
type Run struct {
	workspace.Run
	journal.Player
	Totals Totals
	// Live reports that a process is running it.
	Live bool
	// away reports that workers have it, and go on with it by themselves.
	away bool
}

// Load replays a run, showing each step to visit, which may be nil.
func Load(w *workspace.Workspace, run workspace.Run, visit func(journal.Step)) (loaded *Run, err error) {
	err = Follow(context.Background(), w, run, visit, func(r *Run) bool {
		loaded = r
		return false
	})
	if err == nil && loaded.Loop == nil {
		err = &NotBegunError{run.ID}
	}
	return loaded, err
}

// Follow replays a run as it is written. Each time that it has caught up it
// asks more whether to go on. Until the run begins, its Loop is nil.
func Follow(ctx context.Context, w *workspace.Workspace, run workspace.Run, visit func(journal.Step), more func(*Run) bool) error {
	const interval = 200 * time.Millisecond
	reader, err := journal.Open(run.Journal())
	if err != nil {
		return err
	}
	defer reader.Close()
	r := &Run{Run: run}
	for {
		// Look for the process first, or a run that ends during the replay would seem crashed.
		holder := w.Holder()
		r.Live = holder != nil && (holder.Run == run.ID || holder.Run == "")
		r.away = w.Away()
		err := r.CatchUp(reader, func(step journal.Step) {
			r.Totals.Add(step)
			if visit != nil {
				visit(step)
			}
		})
		if err != nil || !more(r) || !pace.Sleep(ctx, interval) {
			return err
		}
	}
}

// A NotBegunError is a run whose journal has no first record.
type NotBegunError struct{ ID string }

func (e *NotBegunError) Error() string {
	return fmt.Sprintf("the run %s has not begun, or was killed before it did; start it again with `ralph run`", e.ID)
}

// Killed stands in for the ending of a run that has none, and is not live.
func Killed() *eventloop.Ending {
	return &eventloop.Ending{Reason: eventloop.Crashed, Detail: "ralph was killed"}
}

// A State sums a run up in one word.
type State string

// The states.
const (
	Running   State = "running"
	Waiting   State = "waiting" // for a person or a provider
	Paused    State = "paused"
	Completed State = "completed"
	Stopped   State = "stopped"
	Crashed   State = "crashed"
)

// Core returns the loop's status, less the questions that are answered in the inbox already.
func (r *Run) Core() eventloop.Status {
	status := r.Loop.Status()
	if len(status.Questions) > 0 {
		status.Questions = Unanswered(status.Questions, r.Inbox().Messages())
	}
	return status
}

// Unanswered leaves out the questions that some message answers.
func Unanswered(questions []eventloop.Question, sent []journal.Message) []eventloop.Question {
	return slices.DeleteFunc(questions, func(q eventloop.Question) bool {
		return slices.ContainsFunc(sent, func(m journal.Message) bool { return m.Answer != nil && m.Answer.Question == q.ID })
	})
}

// State returns the run's state.
func (r *Run) State() State {
	status := r.Core()
	switch ending := status.Ending; {
	case ending != nil && ending.Reason.Final():
		return Completed
	case ending != nil && ending.Reason == eventloop.Waiting && len(status.Questions) > 0:
		return Waiting
	case ending != nil && ending.Reason == eventloop.Crashed, ending == nil && !r.Live:
		return Crashed
	case ending != nil:
		return Stopped
	case status.Paused:
		return Paused
	case len(status.Running) == 0 && (len(status.Questions) > 0 || status.Wait != nil && status.Wait.Trouble != nil):
		return Waiting
	}
	return Running
}
