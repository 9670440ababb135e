// Package workspace knows where a project keeps ralph's state: the files under
// .ralph/ that people and scripts read, and the private folder of runs.
package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/quota"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
)

// Files below a project's root, at ralph-orchestrator's paths.
const (
	StopFile      = ".ralph/stop-requested"
	ResumeFile    = ".ralph/resume-requested"
	SuspendMarker = ".ralph/suspend-state.json"
	LockMarker    = ".ralph/loop.lock"
	EventsMarker  = ".ralph/current-events"
	LoopIDMarker  = ".ralph/current-loop-id"
	DefaultEvents = ".ralph/events.jsonl"
	// RestartFile is ralph-orchestrator's request to restart. ralph only says that
	// it does not support it.
	RestartFile = ".ralph/restart-requested"
)

// Folders of ralph's own below a project's root.
const (
	AgentDir     = ".ralph/agent"
	OutboxDir    = ".ralph/outbox"
	WorktreesDir = ".ralph/worktrees"
	// gitlessState holds the runs of a project that began outside git.
	gitlessState = ".ralph/state"
)

// runtimeFiles names what ralph and its users' launch commands leave in
// .ralph/. All else there is the user's, and stays committable.
var runtimeFiles = []string{
	StopFile, LockMarker, EventsMarker, LoopIDMarker, AgentDir + "/", OutboxDir + "/", WorktreesDir + "/",
	gitlessState + "/", ParallelDir + "/", ".ralph/events*.jsonl", ".ralph/*.log", ResumeFile, SuspendMarker, RestartFile,
}

// borrowedFiles are what helpers write at other tools' paths. The rest of those folders may be the user's.
var borrowedFiles = []string{omniRun + "*/iteration-*/", "_ralph_loop/fix_plan.json", "_ralph_loop/review.diff", "specs/.current-spec"}

const omniRun = ".omni/runs/ralph-"

// Borrowed reports a path at which a helper writes in another tool's folder.
func Borrowed(path string) bool {
	for _, pattern := range borrowedFiles {
		if start, _, _ := strings.Cut(pattern, "*"); strings.Contains("/"+path, "/"+start) {
			return true
		}
	}
	return false
}

// A Workspace is the folder that a run works in.
type Workspace struct {
	Root string
	// Repo is nil outside git.
	Repo *git.Repo
	// State is the private folder of the whole working tree. It is in the git
	// directory, where no agent's clean-up reaches it.
	State string
	// Parallel is nil except in the worktree of a parallel run.
	Parallel *Parallel

	despiteAway bool
}

// Open describes the workspace at root. It creates nothing.
func Open(root string) (*Workspace, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	if root, err = filepath.EvalSymlinks(root); err != nil {
		return nil, err
	}
	w := &Workspace{Root: root, State: filepath.Join(root, gitlessState)}
	if w.Repo, err = git.Open(root); errors.Is(err, git.ErrNotRepository) {
		return w, nil
	} else if err != nil {
		return nil, err
	}
	if p := parallelIn(w.Repo); p != nil {
		w.Parallel, w.State = p, parallelState(w.Repo, p.Name)
	} else if _, err := os.Stat(w.State); err != nil {
		w.State = filepath.Join(w.Repo.GitDir, "ralph")
	}
	return w, nil
}

// RootVar names the project that a command means, wherever it is typed.
const RootVar = "RALPH_WORKSPACE_ROOT"

// Path resolves a path that may be relative to the root.
func (w *Workspace) Path(name string) string {
	return files.From(w.Root, name)
}

// HideRuntimeFiles keeps them out of `git status`, without touching a tracked file.
func (w *Workspace) HideRuntimeFiles() error {
	if w.Repo == nil {
		return nil
	}
	patterns := slices.Concat(runtimeFiles, borrowedFiles)
	for i, name := range patterns {
		patterns[i] = "**/" + name
	}
	return w.Repo.Exclude(patterns...)
}

// HideDrafts is for a run that has completed. Until then its snapshots must
// hold the plan that it drafted, and they hold nothing that git ignores.
func (w *Workspace) HideDrafts(run string) error {
	if w.Repo == nil || !files.Exists(w.Path(omniRun+run)) {
		return nil
	}
	return w.Repo.Exclude("**/" + omniRun + run + "/")
}

// ProcessDir is where running children are recorded.
func (w *Workspace) ProcessDir() string { return filepath.Join(w.State, processesDir) }

const processesDir = "processes"

// ProjectProcessDirs lists those of all the repository's working trees.
func (w *Workspace) ProjectProcessDirs() []string {
	dirs := []string{w.ProcessDir()}
	if w.Repo == nil {
		return dirs
	}
	for _, state := range []string{"ralph", "ralph/parallel/*", "worktrees/*/ralph"} {
		found, _ := fs.Glob(os.DirFS(w.Repo.CommonDir), state+"/"+processesDir)
		for _, name := range found {
			if dir := filepath.Join(w.Repo.CommonDir, name); dir != dirs[0] {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

// Quotas is shared by the runs of all the repository's working trees.
func (w *Workspace) Quotas() quota.Board {
	if w.Repo == nil {
		return quota.Board(filepath.Join(w.State, "quota"))
	}
	return quota.Board(filepath.Join(w.Repo.CommonDir, "ralph", "quota"))
}

// NextInbox holds guidance that was given when no run could take it.
func (w *Workspace) NextInbox() journal.Inbox { return journal.Inbox(filepath.Join(w.State, "inbox")) }
