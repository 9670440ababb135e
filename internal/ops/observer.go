package ops

import (
	"github.com/ralph/ralph/internal/engine/session"
	"github.com/ralph/ralph/internal/store/workspace"
)

// An Observer is shown a run: what comes before it, its steps, and the merges after it.
type Observer interface {
	session.Observer
	// Chose says that one settings file is used in place of another.
	Chose(notice string)
	// Warned gives a doubt that does not stop the run.
	Warned(Warning)
	// Waiting says that the run waits for a busy checkout.
	Waiting(*workspace.BusyError)
	// Diverted says that the checkout is busy, so the run works in a worktree.
	Diverted(busy *workspace.BusyError, to *workspace.Workspace)
	// Merged reports a merge that waited for this run to end.
	Merged(Merge)
}
