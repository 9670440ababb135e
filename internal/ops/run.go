package ops

import (
	"errors"
	"slices"

	"github.com/ralph/ralph/internal/store/journal"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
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
	if errors.Is(err, workspace.ErrNoRun) {
		if q, unread := stored.Of(project).Read(); unread == nil {
			if at := slices.IndexFunc(q.Entries, stored.Entry.Begun); at >= 0 {
				err = onlyEntriesError(q.Entries[at].ID)
			}
		}
	}
	return Run{run, w, c, id != ""}, err
}

// An onlyEntriesError is [workspace.ErrNoRun] where the queue has runs. It holds the id of one.
type onlyEntriesError string

func (id onlyEntriesError) Error() string {
	return "the only runs here are the queue's; name one that `ralph queue list` shows, as in `--loop-id " + string(id) + "`"
}

func (onlyEntriesError) Is(target error) bool { return target == workspace.ErrNoRun }

// noRunAtAll reports that not even the queue has one.
func noRunAtAll(err error) bool {
	_, entries := errors.AsType[onlyEntriesError](err)
	return !entries && errors.Is(err, workspace.ErrNoRun)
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
func (r Run) Queued() bool { return queuedAs(r.Workspace) != nil }

// QueueAround returns the queue of the run's checkout, or an empty one if it cannot be read.
func (r Run) QueueAround() Queue {
	q, _ := r.caller.Queue()
	return q
}

// Away reports that workers have the run, and so go on with it by themselves.
func (r Run) Away() bool { return r.Workspace.Away() }

// Live reports that a process is driving the run.
func (r Run) Live() bool { return r.Workspace.IsRunning(r.ID) }

func (r Run) load(visit func(journal.Step)) (*history.Run, error) {
	return history.Load(r.Workspace, r.Run, visit)
}
