// Package session puts the parts together for one stretch of a run, from a
// start or a resume to an ending. The caller holds the workspace's lock.
package session

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/hooks"
	"github.com/ralph/ralph/internal/engine/host"
	"github.com/ralph/ralph/internal/engine/runner"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/ui/console"
	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/report"
)

// A Session is an open run.
type Session struct {
	Workspace *workspace.Workspace
	Run       workspace.Run
	// Player has replayed the journal, so for a new run its Loop is nil.
	Player journal.Player
	// Underway, if set, is the runner's.
	Underway func()

	lock    *workspace.Lock
	console *console.Console
	host    *host.Host
	hooks   *hooks.Hooks
	journal *journal.Writer
	events  *history.EventFile
	log     history.EventLog
	totals  history.Totals
	report  *report.Collector
	taken   map[string]bool
	asked   chan struct{}
	waiting []journal.Message
}

// Open ends whatever a killed ralph left running, and replays the run.
func Open(w *workspace.Workspace, lock *workspace.Lock, run workspace.Run, out *console.Console) (s *Session, err error) {
	if unfinished := run.Rewinding(); unfinished != nil {
		return nil, unfinished
	}
	s = &Session{Workspace: w, Run: run, lock: lock, console: out, taken: map[string]bool{}, asked: make(chan struct{}, mostQuestions)}
	s.report = report.NewCollector(report.SavedLength)
	s.host, out.Parallel = host.New(w, run, &s.Player, out.Activity), w.Parallel
	s.hooks = hooks.New(w, run, &s.Player)
	if err := errors.Join(endSurvivors(w, out), w.HideRuntimeFiles()); err != nil {
		return nil, err
	}
	if s.events, err = history.Create(w.Path(run.EventsFile())); err != nil {
		return nil, err
	}
	if err := s.replay(); err != nil {
		s.events.Close()
		return nil, err
	}
	return s, nil
}

func endSurvivors(w *workspace.Workspace, out *console.Console) error {
	ended, err := proc.EndSurvivors(w.ProcessDir())
	if ended > 0 {
		out.Notice(fmt.Sprintf("ended what outlived a killed ralph (processes: %d)", ended))
	}
	return err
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
		s.console.Notice("the journal's last record was torn, and is dropped")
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
			s.console.Notice(err.Error())
		}
		if os.Remove(s.Workspace.Path(workspace.RestartFile)) == nil {
			s.console.Notice("ralph does not restart on " + workspace.RestartFile + "; use `ralph stop`, then `ralph run --continue`")
		}
	}
	s.fold(step)
	s.host.RemoveMerged()
	s.console.Step(step)
	for _, effect := range step.Effects {
		if _, ok := effect.(eventloop.Asked); ok && len(s.asked) < cap(s.asked) {
			s.asked <- struct{}{}
		}
	}
}

// restoreState saves a run that began outside git from an agent's clean-up.
func (s *Session) restoreState() error {
	if restored, err := s.lock.RestoreState(s.Run); !restored {
		return err
	}
	s.console.Notice("the run's folder was deleted; the journal is restored, but not earlier logs, notes or runs")
	return errors.Join(s.journal.Restore(), s.host.RestoreFiles())
}

// mostQuestions is how many may wait for a reader of Asked, if there is one.
const mostQuestions = 64

// Asked signals each question once it is printed.
func (s *Session) Asked() <-chan struct{} { return s.asked }

// Close closes the run's files.
func (s *Session) Close() {
	s.host.Close()
	s.events.Close()
	s.journal.Close()
}

func (s *Session) runner(attended bool) *runner.Runner {
	return &runner.Runner{
		Player: &s.Player, Journal: s.journal, Host: s.host, Observe: s.observe, Errands: s.hooks.Errands, Underway: s.Underway,
		Warn:  func(err error) { s.console.Notice(err.Error()) },
		Inbox: s.Run.Inbox(), Taken: s.taken, StopFile: s.Workspace.Path(workspace.StopFile), Attended: attended,
	}
}

// Drive takes the run from its opening record to an ending, which it prints.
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
	ending, err := s.runner(attended).Run(ctx, opening)
	if _, refused := errors.AsType[runner.Refusal](err); refused || s.Player.Loop == nil {
		return ending, err
	} else if err != nil {
		ending = eventloop.Ending{Reason: eventloop.Failed, Detail: err.Error()}
	}
	s.passOnGuidance(ending)
	s.console.Ending(s.Player.Loop, ending, s.totals, s.saveReport())
	return ending, s.hooks.Err()
}

// passOnGuidance keeps what arrived just too late for a run that is over.
func (s *Session) passOnGuidance(ending eventloop.Ending) {
	if box := s.Run.Inbox(); ending.Reason.Final() && len(box.Messages()) > 0 && box.MoveTo(s.Workspace.NextInbox()) == nil {
		s.console.Notice("a message arrived after the last turn; if it is guidance, the next run will get it")
	}
}
