package session

import (
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/host"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
)

// Create opens a new run on a clean slate. Last may be nil.
func Create(w *workspace.Workspace, lock *workspace.Lock, last *Last, workflow *hats.Workflow, observer Observer) (*Session, error) {
	// A survivor of the last run could still be writing to its scratchpad.
	if _, err := endSurvivors(w, observer); err != nil {
		return nil, err
	}
	if w.Repo != nil {
		if err := w.Repo.Mend(); err != nil {
			observer.Notice("the merge that a killed ralph had begun could not be finished: " + err.Error())
		}
	}
	var left legacy
	if last != nil {
		left = last.legacy(w)
		notices, err := host.ArchiveScratchpads(w, workflow, last.Run)
		if err != nil {
			return nil, err
		}
		for _, notice := range append(notices, host.RemoveLeftoversOf(w, last.Run)...) {
			observer.Notice(notice)
		}
	}
	run, err := w.NewRun(w.RunName(), time.Now())
	if err != nil {
		return nil, err
	}
	s, err := Open(w, lock, run, observer)
	if err == nil {
		s.legacy = left
	}
	return s, err
}

// Opening returns a new run's first record, with any guidance that was waiting for one.
func (s *Session) Opening(started eventloop.Started, setup *journal.Setup) journal.Record {
	s.waiting = s.Workspace.NextInbox().Messages()
	for _, m := range s.waiting {
		if m.Guidance != nil {
			started.Guidance = append(started.Guidance, m.Guidance.Text)
		}
	}
	started.Run.ID = s.Run.ID
	return journal.Record{Input: journal.Input{Started: &started}, Setup: setup, Refused: s.legacy.refused, Notices: s.legacy.notices}
}

// dropWaiting removes the messages that waited, now that the journal has them.
func (s *Session) dropWaiting() {
	for _, m := range s.waiting {
		if err := s.Workspace.NextInbox().Remove(m); err != nil {
			s.observer.Notice(err.Error())
		}
	}
}
