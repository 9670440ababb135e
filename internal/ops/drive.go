package ops

import (
	"context"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/session"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/view/history"
)

// A Session is a run that this process has open, with its working tree.
type Session struct {
	Run   Run
	Flags journal.Flags
	// Over reports that the run is over already. Drive only shows its ending again.
	Over bool

	opened   *session.Session
	lock     *workspace.Lock
	opening  journal.Record
	observer Observer
}

func (c Caller) session(opened *session.Session, lock *workspace.Lock, opening journal.Record, o Observer) *Session {
	return &Session{
		Run: Run{Run: opened.Run, Workspace: opened.Workspace, caller: c}, Flags: opening.Setup.Flags, Over: isOver(opened.Player.Loop) && opening.Resumed.Reopen == "",
		opened: opened, lock: lock, opening: opening, observer: o,
	}
}

// Attendance says who is with a run while it is driven.
type Attendance struct {
	// Person reports that somebody is watching, so the run stays for an answer.
	Person bool
	// Underway, if set, is called once: when work has begun, or the run stays to wait.
	Underway func()
}

// An Outcome is how a session ended.
type Outcome struct {
	eventloop.Ending
	// Leftover is set when a parallel run is over.
	Leftover *Leftover
	// Pull is set when a pull request has been delivered.
	Pull *Pull
}

// A Leftover is what has become of a parallel run's worktree.
type Leftover struct {
	workspace.Parallel
	// Loose counts its uncommitted files, and Commits those that the checkout lacks.
	Loose, Commits int
	// Entry reports that it is one of the queue's, which commits and proves its work.
	Entry bool
	// Next is the command that follows its merge.
	Next string
	// Err says why the rest is not known. It does not change how the run ended.
	Err error
}

// Drive takes the run to an ending, frees its working tree, and makes the merges
// that waited for that. Ending ctx interrupts the run. An error means that the
// run refused to go on, and is as it was, or that a blocking hook failed after
// the ending.
func (s *Session) Drive(ctx context.Context, a Attendance) (Outcome, error) {
	if s.Flags.Pull != "" {
		// Merges that wait for the checkout are not for this branch.
		return s.toPull(ctx, a)
	}
	ending, err := s.toEnding(ctx, a)
	if ending.Reason == eventloop.Completed {
		_ = s.Run.Workspace.HideDrafts(s.Run.ID) // litter is no reason to fail a run
	}
	outcome := Outcome{Ending: ending}
	if w := s.Run.Workspace; w.Parallel == nil && ending.Reason != "" {
		mergeQueued(ctx, w, s.observer.Merged)
	} else if ending.Reason.Final() {
		outcome.Leftover = &Leftover{Next: history.NextCommand(s.opened.Player.Loop, ending)}
		outcome.Leftover.Err = s.conclude(ctx, ending, outcome.Leftover)
	}
	return outcome, err
}

func (s *Session) toEnding(ctx context.Context, a Attendance) (eventloop.Ending, error) {
	defer s.close()
	return s.drive(ctx, a)
}

func (s *Session) drive(ctx context.Context, a Attendance) (eventloop.Ending, error) {
	s.opened.Underway = a.Underway
	return s.opened.Drive(ctx, s.opening, a.Person || s.Flags.Wait)
}

func (s *Session) close() {
	s.opened.Close()
	s.lock.Release()
}

// conclude merges a parallel run that has completed, if its workflow says to.
func (s *Session) conclude(ctx context.Context, ending eventloop.Ending, left *Leftover) error {
	w := s.Run.Workspace
	checkout, err := w.Checkout()
	if err != nil {
		return err
	}
	if s.opened.Player.Loop.Workflow().Features.AutoMerge && ending.Reason == eventloop.Completed {
		if err := w.SetMerge(workspace.Queued, ""); err != nil {
			return err
		}
		mergeQueued(ctx, checkout, s.observer.Merged)
		if w, err = worktreeOf(checkout, w.RunName()); err != nil {
			return err
		}
	}
	left.Parallel, left.Entry = *w.Parallel, s.Run.Queued()
	if state := left.Merge; state == workspace.Merged || state == workspace.Queued || state == workspace.Merging {
		return nil
	}
	loose, commits, err := checkout.Repo.Unmerged(left.Top())
	left.Loose, left.Commits = len(loose), commits
	return err
}
