// Package session puts the parts together for one stretch of a run, from a
// start or a resume to an ending. The caller holds the workspace's lock.
package session

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/engine/hooks"
	"github.com/ralph/ralph/internal/engine/host"
	"github.com/ralph/ralph/internal/engine/jobenv"
	"github.com/ralph/ralph/internal/engine/runner"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/report"
)

// An Observer is shown a run as it goes. Activity is called from the agents'
// goroutines, and the rest from the one that drives the run.
type Observer interface {
	// Notice is something that the user should know, and that is in no record.
	Notice(text string)
	// Step is a record that is now durable, and what came of it.
	Step(journal.Step)
	// Activity is what an agent is doing.
	Activity(eventloop.StartTurn, stream.Record)
	// Ending comes last.
	Ending(loop *eventloop.Loop, ending eventloop.Ending, totals history.Totals, closing report.Closing)
}

// A Session is an open run.
type Session struct {
	Workspace *workspace.Workspace
	Run       workspace.Run
	// Player has replayed the journal, so for a new run its Loop is nil.
	Player journal.Player
	// Underway, if set, is called once: when work has begun, or the run stays to wait.
	Underway func()
	// Veto and Collect are a [runner.Runner]'s.
	Veto    func() *eventloop.Ending
	Collect func()

	lock     *workspace.Lock
	observer Observer
	host     *host.Host
	hooks    *hooks.Hooks
	journal  *journal.Writer
	events   *history.EventFile
	log      history.EventLog
	totals   history.Totals
	report   *report.Collector
	taken    map[string]bool
	waiting  []journal.Message
	legacy   legacy
}

// Open ends whatever a killed ralph left running, and replays the run.
func Open(w *workspace.Workspace, lock *workspace.Lock, run workspace.Run, observer Observer) (s *Session, err error) {
	if unfinished := run.Rewinding(); unfinished != nil {
		return nil, unfinished
	}
	s = &Session{Workspace: w, Run: run, lock: lock, observer: observer, taken: map[string]bool{}}
	s.report = report.NewCollector(report.SavedLength)
	s.host = host.New(w, run, &s.Player, observer.Activity)
	s.hooks = hooks.New(w, run, &s.Player)
	survivors, err := endSurvivors(w, observer)
	if err := errors.Join(err, w.HideRuntimeFiles()); err != nil {
		return nil, err
	}
	if survivors {
		s.host.FoundSurvivors()
	}
	if err := w.Sweep(); err != nil {
		observer.Notice("what a killed ralph left could not all be removed: " + err.Error())
	}
	if s.events, err = history.CreateEventFile(w.Path(run.EventsFile())); err != nil {
		return nil, err
	}
	if err := s.replay(); err != nil {
		s.events.Close()
		return nil, err
	}
	return s, nil
}

func endSurvivors(w *workspace.Workspace, observer Observer) (found bool, _ error) {
	ended, err := proc.EndSurvivors(w.ProcessDir())
	if ended > 0 {
		observer.Notice(fmt.Sprintf("ended what outlived a killed ralph (processes: %d)", ended))
	}
	return ended > 0, err
}

func (s *Session) replay() error {
	length, err := s.Player.Replay(s.Run.Journal(), func(step journal.Step) {
		if step.Message != "" {
			s.taken[step.Message] = true
		}
		s.hooks.Replay(step)
		s.fold(step)
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var torn bool
	s.journal, torn, err = journal.Append(s.Run.Journal(), length)
	if torn {
		s.observer.Notice("the journal's last record was torn, and is dropped")
	}
	return err
}

// fold is all that a step means, whether it is live or replayed.
func (s *Session) fold(step journal.Step) {
	s.host.Observe(step)
	s.totals.Add(step)
	s.report.Add(step)
	// The events file is a copy. If the disk is full, the journal will say so.
	_ = s.events.Append(s.log.Entries(step))
}

func (s *Session) observe(step journal.Step) {
	if step.Started != nil {
		s.dropWaiting()
	}
	if step.Ended != nil {
		if err := errors.Join(s.restoreState(), s.lock.RestoreMarkers(), s.events.Restore()); err != nil {
			s.observer.Notice(err.Error())
		}
		if syscall.Unlink(s.Workspace.Path(workspace.RestartFile)) == nil {
			s.observer.Notice("ralph does not restart on " + workspace.RestartFile + "; use `ralph stop`, then `ralph run --continue`")
		}
	}
	s.fold(step)
	s.notify(s.host.RemoveLeftovers())
	s.observer.Step(step)
}

func (s *Session) notify(notices []string) {
	for _, notice := range notices {
		s.observer.Notice(notice)
	}
}

// restoreState saves a run that began outside git from an agent's clean-up.
func (s *Session) restoreState() error {
	if restored, err := s.lock.RestoreState(s.Run); !restored {
		return err
	}
	s.observer.Notice("the run's folder was deleted; the journal is restored, but not earlier logs, notes or runs")
	return errors.Join(s.journal.Restore(), s.host.RestoreFiles())
}

// Resume puts the checkout back on the run's branch, or moves the run to the one given.
func (s *Session) Resume(opening *journal.Record, branch string) error {
	return s.host.Resume(opening, branch)
}

// Close closes the run's files.
func (s *Session) Close() {
	s.host.Close()
	s.events.Close()
	s.journal.Close()
}

func (s *Session) runner(attended bool) *runner.Runner {
	return &runner.Runner{
		Player: &s.Player, Journal: s.journal, Host: s.host, Observe: s.observe, SideTasks: s.hooks.SideTasks, Underway: s.Underway, Veto: s.Veto, Collect: s.Collect,
		Warn:  func(err error) { s.observer.Notice(err.Error()) },
		Inbox: s.Run.Inbox(), Taken: s.taken, StopFile: s.Workspace.Path(workspace.StopFile), Attended: attended,
	}
}

// Drive takes the run from its opening record to an ending.
// With attended set, the run stays for an answer. An error means that the
// opening was refused, and the run is as it was, or that a blocking hook failed
// after the ending.
func (s *Session) Drive(ctx context.Context, opening journal.Record, attended bool) (eventloop.Ending, error) {
	const promptWidth = 100
	var prompt string
	if opening.Started != nil {
		prompt = opening.Started.Run.Prompt
	} else {
		prompt = s.Player.Loop.Run().Prompt
	}
	if err := s.lock.Announce(s.Run, plain.Line(prompt, promptWidth)); err != nil {
		return eventloop.Ending{}, err
	}
	collectLessOften()
	if err := errors.Join(s.Run.KeepPrints(append(os.Environ(), jobenv.WithheldTokens()...)), s.settleIn()); err != nil {
		return eventloop.Ending{}, err
	}
	ending, err := s.runner(attended).Run(ctx, opening)
	if _, refused := errors.AsType[runner.Refusal](err); refused || s.Player.Loop == nil {
		return ending, err
	} else if err != nil {
		ending = eventloop.Ending{Reason: eventloop.Failed, Detail: err.Error()}
		if ctx.Err() != nil {
			ending.Reason = eventloop.Interrupted
		}
	}
	s.passOnGuidance(ending)
	closing := s.saveReport()
	s.notify(s.host.AwaitRemovals())
	s.observer.Ending(s.Player.Loop, ending, s.totals, closing)
	return ending, s.hooks.Err()
}

// passOnGuidance keeps what arrived just too late for a run that is over.
func (s *Session) passOnGuidance(ending eventloop.Ending) {
	if box := s.Run.Inbox(); ending.Reason.Final() && len(box.Messages()) > 0 && box.MoveTo(s.Workspace.NextInbox()) == nil {
		s.observer.Notice("a message arrived after the last turn; if it is guidance that named no run, the next run will get it")
	}
}
