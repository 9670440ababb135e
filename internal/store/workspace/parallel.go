package workspace

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/scratchpad"
)

const (
	// ParallelDir is where earlier releases kept the worktrees of parallel runs.
	ParallelDir = ".worktrees"
	// MemoriesVar points runs in other worktrees at the checkout's memories.
	MemoriesVar = "RALPH_MEMORIES"
	// Primary is the prefix of the id of a run that works in the checkout itself.
	Primary = "primary"
)

// A Parallel is a worktree that was made for a run, because its checkout was
// busy. Its state is kept in the repository's own git directory, and so
// outlasts the worktree.
type Parallel struct {
	Name string `json:"name"`
	// Home is the root of the workspace that the run was started in, and Onto
	// the branch that was checked out there.
	Home string `json:"home"`
	Onto string `json:"onto,omitempty"`
	// Merge is "" until a merge is asked for. Why goes with NeedsReview.
	Merge MergeState `json:"merge,omitempty"`
	Why   string     `json:"why,omitempty"`

	// tree is git's record of the worktree. It is empty until that is made, and once it is removed.
	tree git.Worktree
}

// A MergeState says what has become of a parallel run's work.
type MergeState string

// The states, in ralph-orchestrator's words.
const (
	Queued      MergeState = "queued"
	Merging     MergeState = "merging"
	NeedsReview MergeState = "needs-review"
	Merged      MergeState = "merged"
	Discarded   MergeState = "discarded"
)

// Shelved says that the worktree is gone, and that its branch has the work.
const Shelved MergeState = "shelved"

// Branch returns the name of the worktree's branch.
func (p *Parallel) Branch() string { return parallelBranches + p.Name }

const parallelBranches = "ralph/"

// Top returns the top of the worktree.
func (p *Parallel) Top() string {
	return cmp.Or(p.tree.Path, filepath.Join(p.Home, ParallelDir, p.Name))
}

// Present reports whether the worktree is still there.
func (p *Parallel) Present() bool {
	return p.tree.Path != "" && p.tree.Present()
}

// Closed reports that the work is merged, discarded or shelved.
func (p *Parallel) Closed() bool {
	return p.Merge == Merged || p.Merge == Discarded || p.Merge == Shelved
}

func parallelState(repo *git.Repo, name string) string {
	return filepath.Join(repo.CommonDir, "ralph", "parallel", name)
}

func parallelFile(state string) string { return filepath.Join(state, "worktree.json") }

func readParallel(repo *git.Repo, name string) *Parallel {
	var p Parallel
	if files.ReadJSON(parallelFile(parallelState(repo, name)), &p) != nil {
		return nil
	}
	p.tree, _ = repo.WorktreeOn(p.Branch())
	if top, moved := repo.MovedFrom(p.Home); moved {
		p.Home = top
		if runs := (&Workspace{State: parallelState(repo, name)}).allRuns(); len(runs) > 0 {
			p.Home = filepath.Join(top, runs[0].Prefix())
		}
	}
	return &p
}

// parallelIn returns the parallel run that a working tree was made for, or nil.
func parallelIn(repo *git.Repo) *Parallel {
	if name, ok := strings.CutPrefix(repo.WorktreeBranch(), parallelBranches); ok {
		return readParallel(repo, name)
	}
	return nil
}

// ClaimParallel reserves a name for a worktree of this workspace. It fails
// with fs.ErrExist if the name has ever been used.
func (w *Workspace) ClaimParallel(name, onto string) (*Parallel, error) {
	state := parallelState(w.Repo, name)
	if err := os.MkdirAll(filepath.Dir(state), 0o700); err != nil {
		return nil, err
	}
	if err := os.Mkdir(state, 0o700); err != nil {
		return nil, err
	}
	p := &Parallel{Name: name, Home: w.Root, Onto: onto}
	return p, files.ReplaceJSON(parallelFile(state), p)
}

// UnclaimParallel forgets a name whose worktree could not be made.
func (w *Workspace) UnclaimParallel(p *Parallel) error {
	return os.RemoveAll(parallelState(w.Repo, p.Name))
}

// SetMerge records what has become of a parallel workspace's work.
func (w *Workspace) SetMerge(state MergeState, why string) error {
	w.Parallel.Merge, w.Parallel.Why = state, why
	return files.ReplaceJSON(parallelFile(w.State), w.Parallel)
}

// Parallels returns the workspace of each of the repository's parallel runs.
// One whose worktree has gone can be read, but not locked.
func (w *Workspace) Parallels() (all []*Workspace) {
	if w.Repo == nil {
		return nil
	}
	// Whoever locks a tree is told if this fails.
	_ = w.reattach()
	for _, name := range w.ParallelNames() {
		if p := readParallel(w.Repo, name); p != nil {
			all = append(all, w.openParallel(p))
		}
	}
	return all
}

// ParallelsToRead is Parallels for one who looks often: it asks git nothing, and mends
// nothing. Its workspaces tell where their state is, and what has become of their work.
func (w *Workspace) ParallelsToRead() (all []*Workspace) {
	for _, name := range w.ParallelNames() {
		if p := readParallel(w.Repo, name); p != nil {
			all = append(all, w.unopened(p))
		}
	}
	return all
}

// ParallelNames lists their names, without asking git.
func (w *Workspace) ParallelNames() (names []string) {
	if w.Repo == nil {
		return nil
	}
	entries, _ := os.ReadDir(parallelState(w.Repo, ""))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// ParallelNamed returns one of those workspaces, or nil.
func (w *Workspace) ParallelNamed(name string) *Workspace {
	if p := readParallel(w.Repo, name); p != nil {
		return w.openParallel(p)
	}
	return nil
}

// ParallelRun finds a parallel run without asking git. Its workspace tells
// only where its state is, and who holds it.
func (w *Workspace) ParallelRun(name, id string) (*Workspace, Run) {
	tree := &Workspace{State: parallelState(w.Repo, name)}
	return tree, tree.runNamed(id)
}

// NameUsed reports that a run's worktree has, or has had, the name.
func (w *Workspace) NameUsed(name string) bool {
	return name == Primary || files.Exists(parallelState(w.Repo, name))
}

func (w *Workspace) unopened(p *Parallel) *Workspace {
	return &Workspace{Root: p.Top(), Repo: w.Repo, State: parallelState(w.Repo, p.Name), Parallel: p}
}

func (w *Workspace) openParallel(p *Parallel) *Workspace {
	other := w.unopened(p)
	if !p.Present() {
		return other
	}
	if runs := other.allRuns(); len(runs) > 0 {
		other.Root = filepath.Join(other.Root, runs[0].Prefix())
	}
	if opened, err := Open(other.Root); err == nil && opened.Parallel != nil {
		return opened
	}
	return other
}

// refuseGone returns an error if this is a parallel worktree that has been removed.
func (w *Workspace) refuseGone() error {
	switch p := w.Parallel; {
	case p == nil || p.Present():
		return nil
	case p.Closed():
		return fmt.Errorf("the run %s is %s, and its worktree is gone; start another with `ralph run`", p.Name, p.Merge)
	default:
		return fmt.Errorf("the worktree %s is gone; `ralph loops merge %s --force` takes what is on its branch", p.Top(), p.Name)
	}
}

// Home returns the folder that the run was started in: the root, or for a
// parallel run the root of its checkout. Paths in the settings start there.
func (w *Workspace) Home() string {
	if w.Parallel == nil {
		return w.Root
	}
	return w.Parallel.Home
}

// Checkout returns the workspace at Home.
func (w *Workspace) Checkout() (*Workspace, error) {
	if w.Parallel == nil {
		return w, nil
	}
	return Open(w.Home())
}

// Memories returns the memories file, which may be relative to the root.
func (w *Workspace) Memories() string {
	own := scratchpad.MemoriesPath
	if w.Parallel != nil {
		own = filepath.Join(w.Home(), own)
	}
	return cmp.Or(os.Getenv(MemoriesVar), own)
}

// RunName returns the prefix of the ids of this workspace's runs.
func (w *Workspace) RunName() string {
	if w.Parallel == nil {
		return Primary
	}
	return w.Parallel.Name
}
