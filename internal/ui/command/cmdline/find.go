package cmdline

import (
	"fmt"

	"github.com/ralph/ralph/internal/store/workspace"
)

// FindRun returns the run whose id holds the text, or by default the live or
// the latest one, with the workspace that it was started in.
func FindRun(id string) (*workspace.Workspace, workspace.Run, error) {
	w, err := workspace.Find()
	if err != nil {
		return nil, workspace.Run{}, err
	}
	return w.FindRun(id)
}

func FindCheckout() (*workspace.Workspace, error) {
	w, err := workspace.Find()
	if err != nil {
		return nil, err
	}
	return w.Checkout()
}

// FindParallel also finds, by its whole name, a worktree in which no run began.
func FindParallel(id string) (*workspace.Workspace, error) {
	here, err := workspace.Find()
	if err != nil {
		return nil, err
	}
	w, run, err := here.FindRun(id)
	if w != nil && w.Parallel != nil {
		return w, nil
	}
	if err == nil {
		err = fmt.Errorf("the run %s works in the checkout itself, and has no worktree; see `ralph loops list`", run.ID)
	}
	return nil, err
}
