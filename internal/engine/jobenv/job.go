package jobenv

import (
	"encoding/json"

	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/proc"
)

// A Job is the piece of a run's work that a process is part of.
type Job struct {
	// Run is the id of the run that it belongs to.
	Run string `json:"run,omitempty"`
	// Root is the folder that it works in.
	Root string `json:"root,omitempty"`
	// Outbox and Contract are the files of an agent's turn. A command or a gate has neither.
	Outbox   string `json:"outbox,omitempty"`
	Contract string `json:"contract,omitempty"`
	// WaveWorker reports that the turn is one of a wave.
	WaveWorker bool `json:"wave_worker,omitempty"`
}

// Label is for the process of an agent's turn, so that [TurnAround] finds it.
func (j Job) Label() string {
	label, _ := json.Marshal(j) // strings and a bool cannot fail
	return string(label)
}

// TurnAround returns the agent's turn that this process descends from, of any
// run in a workspace's project. It asks the system, and so needs no variable.
func TurnAround(w *workspace.Workspace) (turn Job, found bool) {
	label := proc.InheritedLabel(w.ProjectProcessDirs()...)
	found = json.Unmarshal([]byte(label), &turn) == nil
	return turn, found
}

// InCommandOf reports that this process is below a command, gate or hook of the
// run that has a workspace, and so in no turn that began within that run.
func InCommandOf(w *workspace.Workspace) bool {
	holder := w.Holder()
	return holder != nil && proc.StartedBy(holder.PID, w.ProjectProcessDirs()...)
}
