// Package job serves the command of a `run` hat. A [Context] tells it about the
// run, an [Outcome] is what it reports back as proof, and a [Ledger] is what it
// remembers from one call to the next.
package job

import (
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/charset"
)

// ContextVar names the file that holds the Context. Agents are not given it.
const ContextVar = "RALPH_CONTEXT"

// RootVar names the folder that a job works in. It tells the workspace root
// that ralph gave the job from one that the job has set for a command.
const RootVar = "RALPH_JOB_ROOT"

// Context describes the run to a helper. Paths are relative to the top of the
// working tree, as git gives them.
type Context struct {
	RunID string `json:"run_id"`
	// RunDir is beside the journal, out of the way of agents.
	RunDir string `json:"run_dir"`
	// Job rises with each piece of work that the run starts. A command that
	// was interrupted is started again under a new number, once the records
	// of the old one are withdrawn.
	Job int `json:"job"`
	// Repeats lists those earlier numbers.
	Repeats []int `json:"repeats,omitempty"`
	// Scope is "" at the top. Below it, it is unique in the run and begins
	// with the name of the scope around it and a slash.
	Scope string `json:"scope"`
	Item  string `json:"item,omitempty"`

	// RunBase and ScopeBase are snapshot commits of the tree as the run and
	// the scope found it. They are empty outside git.
	RunBase   string `json:"run_base,omitempty"`
	ScopeBase string `json:"scope_base,omitempty"`
	// RunHead and ScopeHead are what HEAD was at those two moments.
	RunHead   string `json:"run_head,omitempty"`
	ScopeHead string `json:"scope_head,omitempty"`
	// Changed lists what the turns and commands of this scope, and of those
	// within it, have changed in this tree.
	Changed charset.Names `json:"changed,omitempty"`
	// Theirs lists the user's own uncommitted paths: those that were staged, dirty
	// or untracked at the start, and those edited while no job was running.
	Theirs charset.Names `json:"theirs,omitempty"`
	// Meanwhile lists the times since ScopeBase in which the user changed the tree.
	Meanwhile []git.Span `json:"meanwhile,omitempty"`

	// Rules are from the run's own workflow, which no agent can edit.
	Rules Rules `json:"rules,omitzero"`
	// Native lists, in order, this clone's own files in a run that has come from another.
	// RunBase and ScopeBase have been given them, but other trees from there lack them.
	Native charset.Names `json:"native,omitempty"`
}

// IsNative reports a path that is in Native.
func (c Context) IsNative(path string) bool {
	_, found := slices.BinarySearch(c.Native, path)
	return found
}

// Within reports whether a scope is outer, or lies in it. The top holds them all.
func Within(scope, outer string) bool {
	return outer == "" || scope == outer || strings.HasPrefix(scope, outer+"/")
}

// Outer returns the scope that an item's scope lies in.
func Outer(scope string) string { return scope[:strings.LastIndexByte(scope, '/')] }

// Capture takes a snapshot that later jobs can rely on, since a ref of the run keeps it.
func (c Context) Capture(repo *git.Repo) (git.Snapshot, error) {
	if c.RunID == "" {
		return repo.Capture("")
	}
	// A scope runs one job at a time, so each ref has one writer.
	ref := fmt.Sprintf("refs/ralph/%s/snapshots-checked-%08x", c.RunID, crc32.ChecksumIEEE([]byte(c.Scope)))
	return repo.CaptureOn(ref, c.RunBase)
}

// FromEnv returns the context of the running hat, or nil outside a run.
func FromEnv() (*Context, error) {
	path := os.Getenv(ContextVar)
	if path == "" {
		return nil, nil
	}
	return readContext(ContextVar, path)
}

func readContext(variable, path string) (*Context, error) {
	var c Context
	if err := files.ReadJSON(path, &c); err != nil {
		return nil, fmt.Errorf("reading $%s: %w", variable, err)
	}
	return &c, nil
}
