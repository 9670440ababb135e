package history

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
)

// A Job is one piece of work, and what came of it.
type Job struct {
	eventloop.Job
	Kind Kind
	// Iteration is the turn's number. Other work has that of the turn before it.
	Iteration int
	// Backend is set for a turn, and Command for a `run` hat or the gates.
	Backend, Command string
	// Ended is zero while the job runs.
	Began, Ended time.Time

	Outcome Outcome
	// Detail says why the outcome is not OK.
	Detail string
	Exit   int
	Topics []string
	Gates  []journal.Gate
	Usage  Totals
}

// A Kind is a kind of job.
type Kind string

// The kinds.
const (
	Turn     Kind = "turn"
	Command  Kind = "command"
	Gates    Kind = "gates"
	Worktree Kind = "worktree"
	Merge    Kind = "merge"
)

// An Outcome is how far a job or an item has come.
type Outcome string

// The outcomes.
const (
	Working Outcome = "running"
	OK      Outcome = "ok"
	Failed  Outcome = "failed"

	// Only a job is interrupted, or meets trouble at its provider.
	Interrupted Outcome = "interrupted"
	Troubled    Outcome = "trouble"

	// Only an item is pending, or blocked: given up before it started.
	Pending Outcome = "pending"
	Blocked Outcome = "blocked"
)

// MarshalJSON gives the form that `ralph loops history` and reports print.
func (j *Job) MarshalJSON() ([]byte, error) {
	var exit *int
	if j.Kind == Command && (j.Outcome == OK || j.Outcome == Failed) {
		exit = &j.Exit
	}
	return json.Marshal(struct {
		Job       int            `json:"job"`
		Kind      Kind           `json:"kind"`
		Iteration int            `json:"iteration"`
		Hat       string         `json:"hat"`
		Item      string         `json:"item,omitempty"`
		Backend   string         `json:"backend,omitempty"`
		Command   string         `json:"command,omitempty"`
		Began     time.Time      `json:"started_at"`
		Ended     time.Time      `json:"ended_at,omitzero"`
		Outcome   Outcome        `json:"outcome"`
		Detail    string         `json:"detail,omitempty"`
		Exit      *int           `json:"exit,omitempty"`
		Topics    []string       `json:"topics,omitempty"`
		Gates     []journal.Gate `json:"gates,omitempty"`
		Usage     Totals         `json:"usage,omitzero"`
	}{j.ID, j.Kind, j.Iteration, j.Hat, j.Item, j.Backend, j.Command, j.Began, j.Ended, j.Outcome, j.Detail, exit, j.Topics, j.Gates, j.Usage})
}

// Spent reports a turn that has counted as an iteration.
func (j *Job) Spent() bool { return j.Kind == Turn && (j.Outcome == OK || j.Outcome == Failed) }

// Running returns the job of that id, or nil unless it has begun and not ended.
func (s *Story) Running(id int) *Job { return s.running[id] }

func (s *Story) beginJob(work eventloop.Work, at time.Time) {
	j := &Job{Job: work.Info(), Iteration: s.iteration, Began: at, Outcome: Working}
	switch w := work.(type) {
	case eventloop.StartTurn:
		j.Kind, j.Iteration, j.Backend = Turn, w.Iteration, w.Backend.Name
		s.latest[j.Scope] = j
		s.scopes[j.Scope].noteTurn(w)
	case eventloop.RunCommand:
		j.Kind, j.Command = Command, CommandText(w)
		s.latest[j.Scope] = j
	case eventloop.RunGates:
		commands := make([]string, len(w.Gates))
		for i, gate := range w.Gates {
			commands[i] = strings.TrimSpace(gate.Command)
		}
		j.Kind, j.Command = Gates, strings.Join(commands, "; ")
	case eventloop.OpenWorktree:
		j.Kind = Worktree
	case eventloop.MergeWorktree:
		j.Kind = Merge
	}
	s.running[j.ID], s.Jobs, s.JobCount = j, append(s.Jobs, j), s.JobCount+1
}

func (s *Story) endJob(step journal.Step) {
	f := step.Finished
	j := s.running[f.Job]
	delete(s.running, f.Job)
	j.Ended, j.Exit, j.Gates, j.Outcome, j.Detail = step.At, f.Exit, step.Gates, OK, f.Failure
	j.Usage.Add(step)
	if step.Turn != nil {
		j.Backend = step.Turn.Backend
	}
	switch {
	case f.Interrupted:
		j.Outcome = Interrupted
	case f.Trouble != nil:
		j.Outcome, j.Detail = Troubled, strings.ReplaceAll(f.Trouble.Class, "_", " ")+": "+f.Trouble.Message
	case f.Failure != "" || f.Exit != 0:
		j.Outcome = Failed
	}
	if j.Spent() {
		s.iteration = j.Iteration
	}
}
