// Package jobenv makes the environment of a run's agents, commands and gates.
package jobenv

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/agent/skills"
	"github.com/ralph/ralph/internal/engine/stand"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/outbox"
	"github.com/ralph/ralph/internal/store/workcopy"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/proc"
)

// perJob are the variables that must not leak in from a run around this one.
var perJob = []string{
	outbox.FileVar, outbox.ContractVar, job.ContextVar, job.GateVar, job.RootVar, "RALPH_HAT", "RALPH_HAT_TURN",
	"RALPH_ITERATION", "RALPH_ITEM", "RALPH_SCRATCHPAD", "RALPH_WAVE_WORKER", "RALPH_WAVE_ID", "RALPH_WAVE_INDEX",
}

// Inherited returns this process's environment, less what belongs to a job around it.
func Inherited() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(perJob, name)
	})
}

// An Env is what all the jobs of one run share. It is safe for concurrent use.
type Env struct {
	Run       workspace.Run
	Rules     job.Rules
	processes string
	variables []string
	// inRoot holds those of a root outside git. It is no copy, so they never change.
	root   string
	inRoot []string
}

// New puts this very program first on PATH, as `ralph`. It has a folder to
// itself, so that the order of the user's other tools stays as it is.
func New(w *workspace.Workspace, run workspace.Run, workflow *hats.Workflow) (*Env, error) {
	self, bin, err := LinkSelf(run)
	if err != nil {
		return nil, err
	}
	inherited := Inherited()
	if w.Repo != nil && stand.AgentsCommit(workflow) {
		inherited = append(inherited, w.Repo.StandInIdentity()...)
	}
	e := &Env{Run: run, Rules: job.RulesOf(workflow), processes: w.ProcessDir(), variables: append(inherited,
		"PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"),
		"RALPH_BIN="+self,
		"RALPH_LOOP_ID="+run.ID,
		workspace.MemoriesVar+"="+w.Path(w.Memories()),
		skills.Frozen{Root: w.Home(), Settings: workflow.Skills}.Variable(),
	)}
	if w.Repo == nil {
		e.root, e.inRoot = w.Root, workcopy.Environ(w.Root, e.variables)
	}
	return e, nil
}

// LinkSelf returns this program, and a folder that has it as `ralph`.
func LinkSelf(run workspace.Run) (self, bin string, err error) {
	if self, err = os.Executable(); err != nil {
		return "", "", err
	}
	bin = filepath.Join(run.Dir, "bin")
	if err := os.MkdirAll(bin, 0o700); err != nil {
		return "", "", err
	}
	os.Remove(filepath.Join(bin, "ralph"))
	if os.Symlink(self, filepath.Join(bin, "ralph")) != nil || strings.ContainsRune(bin, os.PathListSeparator) {
		bin = filepath.Dir(self)
	}
	return self, bin, nil
}

// Variables returns those of a job that works in dir.
func (e *Env) Variables(j eventloop.Job, dir string, more ...string) []string {
	own := []string{"PWD=" + dir, workspace.RootVar + "=" + dir, job.RootVar + "=" + dir, "RALPH_HAT=" + j.Hat}
	if j.Scope != "" {
		own = append(own, "RALPH_ITEM="+j.Item)
	}
	if dir == e.root && e.inRoot != nil {
		return slices.Concat(e.inRoot, own, more)
	}
	return slices.Concat(workcopy.Environ(dir, e.variables), own, more)
}

// Spec describes a process of a job that works in dir, but for its command.
func (e *Env) Spec(j eventloop.Job, dir string) proc.Spec {
	return proc.Spec{Dir: dir, Env: e.Variables(j, dir), RecordDir: e.processes}
}
