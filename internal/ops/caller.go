package ops

import (
	"errors"
	"path/filepath"

	"github.com/ralph/ralph/internal/engine/jobenv"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
)

// A Caller is whoever asks for an operation.
type Caller struct {
	// Dir is an absolute path. A new run works there, relative paths start
	// there, and other operations mean the project that holds it.
	Dir string `json:"dir"`
	// Root, if set, names that project outright.
	Root string `json:"root,omitempty"`
	// Home is the user's home folder.
	Home string `json:"home,omitempty"`
	// Config, if set, is the project's settings file when a request names none.
	Config string `json:"config,omitempty"`
	// Version is ralph's own, for the journal.
	Version string `json:"version,omitempty"`
	// Job is zero unless a run started the caller.
	Job Job `json:"job,omitzero"`

	// project is set by an operation that has opened it already, which takes a call of git.
	project *workspace.Workspace
}

// A Job is the piece of a run's work that a caller is part of.
type Job = jobenv.Job

var errNoDir = errors.New("the current folder is gone, or cannot be read; change to the project's")

// Project returns the workspace whose runs the caller means.
func (c Caller) Project() (*workspace.Workspace, error) {
	if c.project != nil {
		return c.project, nil
	}
	if other := c.otherProject(); other != nil {
		return other, nil
	}
	if !filepath.IsAbs(c.Root) && !filepath.IsAbs(c.Dir) {
		return nil, errNoDir
	}
	return workspace.Open(c.root())
}

func (c Caller) root() string {
	if c.Root != "" {
		return files.From(c.Dir, c.Root)
	}
	return workspace.FindRoot(c.Dir, c.Home)
}

// otherProject returns a project with runs of its own that a job has gone into,
// as a test suite may, or nil. The Root that the job merely inherited yields to it.
func (c Caller) otherProject() *workspace.Workspace {
	if c.Job.Root == "" || c.Root != c.Job.Root || !filepath.IsAbs(c.Dir) {
		return nil
	}
	root := workspace.FindRoot(c.Dir, c.Home)
	if root == c.Job.Root {
		return nil
	}
	w, err := workspace.Open(root)
	if err != nil || len(w.Runs()) == 0 || c.worksIn(w) {
		return nil
	}
	return w
}

// checkout leads from a parallel run's worktree back to where it was started.
func (c Caller) checkout() (*workspace.Workspace, error) {
	w, err := c.Project()
	if err != nil {
		return nil, err
	}
	return w.Checkout()
}

// here returns the workspace that a new run would have.
func (c Caller) here() (*workspace.Workspace, error) {
	if !filepath.IsAbs(c.Dir) {
		return nil, errNoDir
	}
	return workspace.Open(c.Dir)
}
