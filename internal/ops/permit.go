package ops

import (
	"fmt"
	"path/filepath"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/jobenv"
	"github.com/ralph/ralph/internal/store/workspace"
)

// IsAgent reports that the caller says it is an agent in its turn, or a program
// that one has started. The commands, gates and hooks of a workflow are not: the
// user wrote them. What a caller may do does not rest on its word: see permit.
func (c Caller) IsAgent() bool { return c.Job.Outbox != "" }

// turnIn returns the agent's turn that the caller is part of in a workspace's
// project: the one that it names, or else one that this process descends from.
func (c Caller) turnIn(w *workspace.Workspace) (turn Job, found bool) {
	if c.IsAgent() && c.worksIn(w) {
		return c.Job, true
	}
	return jobenv.TurnAround(w)
}

// recognised gives its turn back to an agent that names none. One that does pays nothing.
func (c Caller) recognised() Caller {
	if c.IsAgent() {
		return c
	}
	if project, err := c.Project(); err == nil {
		c.project = project
		if turn, found := c.turnIn(project); found && !jobenv.InCommandOf(project) {
			c.Job = turn
		}
	}
	return c
}

// A ForbiddenError says that an agent asked for what only a person may.
type ForbiddenError struct{ action string }

func (e *ForbiddenError) Error() string {
	return fmt.Sprintf("only a person may %s; an agent asks with `ralph emit %s QUESTION`", e.action, eventloop.TopicQuestion)
}

// permit is the one rule of what a run's own agent may do. In the project that
// it works on, it may look, check, publish its turn's events and start a new
// run. Whatever controls or removes a run there, or takes a person's seat, calls
// permit and is refused. In another project it may do all that a person may.
func (c Caller) permit(action string, w *workspace.Workspace) error {
	if _, own := c.turnIn(w); own {
		return &ForbiddenError{action}
	}
	return nil
}

// permit leaves a run to its own commands, gates and hooks, even if an agent has started it.
func (r Run) permit(action string) error {
	if refusal := r.caller.permit(action, r.Workspace); refusal != nil && !r.startedCaller() {
		return refusal
	}
	return nil
}

// startedCaller reports that the caller is one of those.
func (r Run) startedCaller() bool {
	return !r.caller.IsAgent() && r.Live() && jobenv.InCommandOf(r.Workspace)
}

// worksIn reports that the caller's job belongs to a workspace's project, which
// takes in every worktree of the repository. In doubt, it does.
func (c Caller) worksIn(w *workspace.Workspace) bool {
	if !filepath.IsAbs(c.Job.Root) {
		return true
	}
	own, err := workspace.Open(c.Job.Root)
	if err != nil || own.State == w.State {
		return true
	}
	return own.Repo != nil && w.Repo != nil && own.Repo.CommonDir == w.Repo.CommonDir
}

// projectTo finds the project for an action that needs permission.
func (c Caller) projectTo(action string) (*workspace.Workspace, error) {
	project, err := c.Project()
	if err != nil {
		return nil, err
	}
	return project, c.permit(action, project)
}

// checkoutTo does the same for the checkout.
func (c Caller) checkoutTo(action string) (*workspace.Workspace, error) {
	checkout, err := c.checkout()
	if err != nil {
		return nil, err
	}
	return checkout, c.permit(action, checkout)
}
