// Package host does a run's work on this machine: agents, commands, gates and
// worktrees. It keeps watch on the user's tree while they run.
//
// All that it remembers is folded from the journal by Observe, so a resumed run
// has the same Host as one that was never stopped.
package host

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/engine/jobenv"
	"github.com/ralph/ralph/internal/engine/runner"
	"github.com/ralph/ralph/internal/engine/stand"
	"github.com/ralph/ralph/internal/engine/terms"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workcopy"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/sys/statcache"
)

// A Host serves one run.
type Host struct {
	workspace *workspace.Workspace
	run       workspace.Run
	player    *journal.Player
	// activity is told what agents do, from their goroutines.
	activity func(eventloop.StartTurn, stream.Record)

	trees  map[string]*tree
	scopes map[string]*scopeFacts
	// origin is the top scope as the run began. Reopening the run makes a new one.
	origin *scopeFacts
	// reopenedEntry says that the run is that of a queue's entry, and has been reopened.
	reopenedEntry bool
	// commanded says that a command has begun. Only one can open a plan, and so add to the terms.
	commanded bool
	// turns counts each hat's finished turns, by item.
	turns map[hatItem]int
	// talks holds the conversations that may be taken up, by scope.
	talks   map[string]*talk
	notes   *notebook
	prompts prompts
	// background is what the prompt says besides its tasks, if it is the plan.
	background background
	// iteration is the last that was finished.
	iteration int
	// retried is when a person last asked to try the providers at once.
	retried time.Time
	// unreported holds the CLIs that this session has said report no quota.
	unreported map[string]bool

	// copyCheck is made for the first worktree of a session, and the others wait for it.
	copyCheck func(context.Context, workcopy.Maker) error
	attempts  attempts
	leftovers []leftover
	// removals are those under way, each with the notices that it will give.
	removals []chan []string

	witness   *proc.Witness
	places    terms.Places
	aftermath aftermath
	// astray is why the work that is about to begin may not.
	astray error
	// leeway is nil until a session's first turn, and if the branch is not the agents' to choose.
	leeway *stand.Leeway

	env       *jobenv.Env
	contracts map[string]string
	edits     map[string]bool
	// unedited spares reading each file of the workflow after every job.
	unedited map[hats.File]statcache.Stamp
	// payingExtra is set once the user has been told that turns are billed as extra usage.
	payingExtra bool
	// arrival is nil unless the run has come from another clone.
	arrival *arrival
}

type hatItem struct{ hat, item string }

// New returns the host of a run, whose steps the player takes.
func New(w *workspace.Workspace, run workspace.Run, player *journal.Player, activity func(eventloop.StartTurn, stream.Record)) *Host {
	origin := &scopeFacts{}
	return &Host{
		arrival:    arrivalOf(run),
		workspace:  w,
		run:        run,
		player:     player,
		activity:   activity,
		trees:      map[string]*tree{},
		scopes:     map[string]*scopeFacts{"": origin},
		origin:     origin,
		turns:      map[hatItem]int{},
		attempts:   attempts{},
		talks:      map[string]*talk{},
		notes:      newNotebook(w, run),
		aftermath:  aftermath{Testimony: proc.ReadTestimony(run.Dir)},
		unreported: map[string]bool{},
		contracts:  map[string]string{},
		edits:      map[string]bool{},
		unedited:   map[hats.File]statcache.Stamp{},
	}
}

// Close ends the host's own helper processes.
func (h *Host) Close() {
	h.witness.Dismiss()
	h.AwaitRemovals()
	for _, t := range h.trees {
		t.close()
	}
}

func (h *Host) workflow() *hats.Workflow { return h.player.Loop.Workflow() }

// Begin prepares a job.
func (h *Host) Begin(work eventloop.Work) (runner.Task, error) {
	if err := errors.Join(h.prepareEnvironment(), h.requireWorktreeOf(work)); err != nil {
		return nil, err
	}
	if err := h.standBefore(work); err != nil {
		return nil, err
	}
	switch w := work.(type) {
	case eventloop.StartTurn:
		if record, held := h.heldBack(w); held {
			return done(record), nil
		}
		return h.turn(w)
	case eventloop.RunCommand:
		return h.command(w)
	case eventloop.RunGates:
		return h.gates(w), nil
	case eventloop.OpenWorktree:
		return h.openWorktree(w), nil
	case eventloop.MergeWorktree:
		return h.mergeWorktree(w), nil
	}
	return nil, fmt.Errorf("no way to do %T", work)
}

// done returns the task of a job that has nothing left to do.
func done(record journal.Record) runner.Task {
	return func(context.Context) runner.RecordFunc {
		return func() (journal.Record, error) { return record, nil }
	}
}

// Survey notes what the user changed while nothing was running.
func (h *Host) Survey(record *journal.Record) error {
	h.callWitness(record)
	record.Notices = append(record.Notices, h.configEdits()...)
	if record.Setup != nil && h.workspace.Repo == nil && confines(h.workflow()) {
		record.Notices = append(record.Notices, "outside git, `writes` and `protect` are not checked; `git init` turns them on")
	}
	if !h.standIdle(record) {
		return nil
	}
	err := errors.Join(h.surveyTree(record), h.notes.survey(record, h.sharedNotes()))
	record.Notices = append(record.Notices, h.specEdit()...)
	return err
}

// Recover reports what can be found of a job that was killed with ralph.
func (h *Host) Recover(killed journal.Running) (journal.Record, error) {
	checkout := h.tree("")
	checkout.cutoff = new(h.aftermath.cutoff(h.player.At))
	defer func() { checkout.cutoff = nil }()
	record := newRecord(eventloop.Finished{Interrupted: true})
	switch work := killed.Work.(type) {
	case eventloop.StartTurn:
		return h.recoverTurn(work)
	case eventloop.RunCommand:
		_, err := h.settle(&record, work.Job, afterKill)
		return record, err
	}
	return record, nil
}

// settle fills in what a turn or a command did to the user's files, and returns
// the paths that it changed.
func (h *Host) settle(record *journal.Record, job eventloop.Job, when moment) (changed []string, err error) {
	if when == atExit {
		if astray := h.standAfter(record, job); astray != nil {
			// What differs may be another branch's files, which are not to be undone.
			changed, err = h.settle(record, job, afterKill)
			return changed, errors.Join(astray, err)
		}
	}
	noted, err := h.notes.afterJob(record, h.sharedNotes(), h.scratchpadOf(job))
	if err != nil {
		return nil, err
	}
	changed, err = h.guardTerms(record, job, when)
	record.Finished.Changed = noted || len(changed) > 0
	record.Notices = append(record.Notices, h.configEdits()...)
	record.Finished.OpenTasks = h.openTasks()
	if job.Worktree != "" && when == atExit && err == nil {
		err = h.surveyBeside(record, job)
	}
	return changed, err
}

func newRecord(f eventloop.Finished) journal.Record {
	return journal.Record{Input: journal.Input{Finished: &f}}
}

// addFailure keeps every reason for which a job failed.
func addFailure(f *eventloop.Finished, why string) {
	f.Failure = strings.TrimSpace(f.Failure + "\n" + why)
}
