package ops

import (
	"strings"
	"time"

	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/view/history"
)

// A Listed is a run in a list, or a parallel worktree with its latest run.
type Listed struct {
	// ID is the run's, or the worktree's name.
	ID string
	// State is a [history.State], a [workspace.MergeState], Orphan or Unreadable.
	State  string
	Prompt string
	history.Subject
	Updated time.Time
	// Err says why the journal cannot be read.
	Err error
	// HoldsCheckout reports that it is at work in the checkout itself.
	HoldsCheckout bool
	// Parallel is its worktree, if it has one. Path leads there from the
	// checkout, and is "" once the worktree is gone.
	Parallel *workspace.Parallel
	Path     string
	// Away reports that workers have it.
	Away bool
}

// The states that only a list has.
const (
	// Orphan is a worktree with no run, or a run whose worktree is gone.
	Orphan     = "orphan"
	Unreadable = "unreadable"
)

// Runs lists the checkout's newest runs, and then the parallel ones. With all,
// it has the older, merged and discarded ones too.
func (c Caller) Runs(all bool) (list []Listed, _ error) {
	const newest = 10
	checkout, err := c.checkout()
	if err != nil {
		return nil, err
	}
	for i, run := range checkout.Runs() {
		if all || i < newest {
			list = append(list, listRun(checkout, run))
		}
	}
	for _, w := range checkout.Parallels() {
		if all || !isGone(w) {
			list = append(list, listWorktree(checkout, w))
		}
	}
	return list, nil
}

func listRun(w *workspace.Workspace, run workspace.Run) Listed {
	var subject history.Subject
	past, err := history.Load(w, run, subject.Add)
	if err != nil {
		return Listed{ID: run.ID, State: Unreadable, Err: err}
	}
	return Listed{
		ID: run.ID, State: string(past.State()), Prompt: past.Loop.Run().Prompt, Subject: subject, Updated: past.At,
		HoldsCheckout: past.Live && w.Parallel == nil && past.Loop.Status().Ending == nil,
	}
}

func listWorktree(checkout, w *workspace.Workspace) (entry Listed) {
	p := w.Parallel
	run, err := w.Latest()
	if err == nil {
		entry = listRun(w, run)
	}
	entry.ID, entry.Parallel, entry.Away = p.Name, p, w.Away()
	switch live := w.Holder() != nil; {
	case p.Merge != "" && (!live || p.Merge == workspace.Merging):
		entry.State = string(p.Merge)
	case live && err != nil:
		entry.State = string(history.Running)
	case err != nil || !p.Present() && !entry.Away:
		entry.State = Orphan
	}
	if p.Present() {
		entry.Path = strings.TrimPrefix(p.Top(), checkout.Root+"/")
	}
	return entry
}
