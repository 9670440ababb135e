// Package prove judges a change by its result. It runs the project's tests, old
// and new, on the code before and after, all in a copy of the project.
package prove

import (
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// Worktree is the Head that means the files as they are on disk.
const Worktree = "worktree"

// A Request says what to prove. All but Repo may be left out.
type Request struct {
	Repo *git.Repo
	// Run is nil by hand.
	Run *job.Context
	// Gate says that a refusal goes back to the agent, so that no reviewer will see it.
	Gate bool
	// Base is a revision. In a run it defaults to where the scope began, or with
	// Whole the run; by hand, to where the branch left the default branch.
	Base  string
	Whole bool
	// Head is a revision or [Worktree]. That is the default in a run, and HEAD by hand.
	Head string
	// Exclude holds globs of files that are no part of the change.
	Exclude []string

	// Rules, if not nil, are the settings to go by outside a run, in place of the base's.
	Rules *job.Rules
	// Config names the project's settings, if they are in no usual place, and Overrides
	// beat those. A run has its own.
	Config    string
	Overrides []hats.Override
	// Suite overrules the settings.
	Suite testreport.Suite
	// Verify is a shell command that the caller has seen pass. If it fails
	// at the base, it shows new behaviour.
	Verify string
	// Spec is the path of the requirements, and Holdout that of a folder of tests.
	Spec, Holdout string

	// Declarations join those in the commits' trailers and in the run's ledger.
	Declarations []job.Declaration
	// Ignore names tests that may fail or vanish.
	Ignore []string

	// Progress, if not nil, is told of each run of the tests.
	Progress func(doing string)
}

// Start returns the snapshot and the commit at which the work began in a run.
func (r Request) Start() (snapshot, commit string) {
	if r.Whole {
		return r.Run.RunBase, r.Run.RunHead
	}
	return r.Run.ScopeBase, r.Run.ScopeHead
}
