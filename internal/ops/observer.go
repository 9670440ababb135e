package ops

import (
	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/engine/session"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/report"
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

// unwatched is the Observer that shows nothing.
type unwatched struct{}

func (unwatched) Notice(string)                                                            {}
func (unwatched) Step(journal.Step)                                                        {}
func (unwatched) Activity(eventloop.StartTurn, stream.Record)                              {}
func (unwatched) Ending(*eventloop.Loop, eventloop.Ending, history.Totals, report.Closing) {}
func (unwatched) Chose(string)                                                             {}
func (unwatched) Warned(Warning)                                                           {}
func (unwatched) Waiting(*workspace.BusyError)                                             {}
func (unwatched) Diverted(*workspace.BusyError, *workspace.Workspace)                      {}
func (unwatched) Merged(Merge)                                                             {}
