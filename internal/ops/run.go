package ops

import (
	"errors"
	"fmt"

	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/view/history"
)

// A Run is one that a caller has found. Any process may be driving it, or none.
type Run struct {
	workspace.Run
	// Workspace is the one that it was started in.
	Workspace *workspace.Workspace
	caller    Caller
	// named says that the caller asked for this run, and not for whichever is the latest.
	named bool
}

// Find returns the run whose id holds the text, or with none the live or the
// latest one. Where there has never been a run, the error is [workspace.ErrNoRun],
// and the result has only a Workspace.
func (c Caller) Find(id string) (Run, error) {
	project, err := c.Project()
	if err != nil {
		return Run{}, err
	}
	return c.findIn(project, id)
}

func (c Caller) findIn(project *workspace.Workspace, id string) (Run, error) {
	w, run, err := project.FindRun(id)
	if errors.Is(err, workspace.ErrNoRun) && files.Exists(string(queue.Of(project))) {
		err = fmt.Errorf("%w. For an entry of `ralph queue list`, give --loop-id ID", err)
	}
	return Run{run, w, c, id != ""}, err
}

// findTo finds a run for an action that needs permission.
func (c Caller) findTo(action, id string) (Run, error) {
	project, err := c.Project()
	if err != nil {
		return Run{}, err
	}
	run, err := c.findIn(project, id)
	if refusal := c.permit(action, project); refusal != nil && (err != nil || !run.startedCaller()) {
		return Run{}, refusal
	}
	return run, err
}

// Attend finds a run for a person who will sit and watch it.
func (c Caller) Attend(id string) (Run, error) { return c.findTo("attend a run", id) }

// Queued reports that the run is that of an entry of the queue.
func (r Run) Queued() bool {
	if r.Workspace == nil || r.Workspace.Parallel == nil {
		return false
	}
	checkout, err := r.Workspace.Checkout()
	if err != nil {
		return false
	}
	q, err := queue.Of(checkout).Read()
	return err == nil && q.Entry(r.Workspace.RunName()) != nil
}

// Away reports that workers have the run, and so go on with it by themselves.
func (r Run) Away() bool { return r.Workspace.Away() }

// Live reports that a process is driving the run.
func (r Run) Live() bool { return r.Workspace.IsRunning(r.ID) }

func (r Run) load(visit func(journal.Step)) (*history.Run, error) {
	return history.Load(r.Workspace, r.Run, visit)
}
