// Package stand keeps a run on its branch. A run records where it stands, and
// [Keeper.Check] holds a working tree to that around every job and whenever
// the run goes on after a rest.
package stand

import (
	"cmp"
	"slices"

	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/sys/git"
)

// A Mover is who can have moved HEAD since the last check.
type Mover int

// The movers.
const (
	// Nobody has any business to: ralph's own job ran, or jobs share the tree.
	Nobody Mover = iota
	// A Person may do as they like with all but the run's commits. They are put
	// back, and so is its branch.
	Person
	// An Agent may commit and amend. Whatever it drops is put back, and so
	// is the branch, but for its [Leeway].
	Agent
	// A Script of the workflow may change branch, if it loses no commit.
	Script
	// The Workflow itself has called git, so the run follows wherever that went.
	Workflow
)

// A Keeper holds one working tree to where the journal says that it stands.
type Keeper struct {
	// At is nil until the tree has been seen.
	At *journal.Stand
	// made holds the run's own commits.
	made map[string]bool
}

// Observe folds in a stand that is journalled.
func (k *Keeper) Observe(s *journal.Stand) {
	if k.made == nil {
		k.made = map[string]bool{}
	}
	k.At = s
	for _, commit := range s.Made {
		k.made[commit] = true
	}
}

// A Check is one look at a tree.
type Check struct {
	Repo  *git.Repo
	Mover Mover
	// Shared says that other jobs are at work there, whose locks and merges come and go.
	Shared bool
	// Lenient lets a merge or rebase be under way, since that may be the very task.
	Lenient bool
	// Leeway is nil where the branch is not an agent's to choose.
	Leeway *Leeway
	// Resume is the command that continues the run.
	Resume string
}

// A Finding is the result of a check that lets the run go on.
type Finding struct {
	// Stand is where the run now stands, or nil if that is as before.
	Stand *journal.Stand
	// Notices say what was put back. Dropped names the commits that were.
	Notices []string
	Dropped []git.Commit
}

// Check puts the tree back if its Mover allows that and nothing would be lost.
// Otherwise its error gives the cause and the cure, and no job may start there.
func (k *Keeper) Check(c Check) (Finding, error) {
	v := &visit{Check: c, made: k.made}
	if k.At != nil {
		v.was = *k.At
	}
	err := v.run()
	if now := v.stand; err == nil && !same(now, v.was) {
		v.Stand = &now
	}
	return v.Finding, err
}

// Here reports that the tree is on the run's branch, or that the run has none yet.
func (k *Keeper) Here(repo *git.Repo) bool {
	if k.At == nil || k.At.Unfinished {
		return true
	}
	now, err := repo.Position()
	return err != nil || now.Branch == k.At.Branch && repo.Unfinished() == nil
}

func same(a, b journal.Stand) bool {
	return a.Repository == b.Repository && a.Branch == b.Branch && a.Commit == b.Commit && a.Unfinished == b.Unfinished
}

// A visit is a check in progress.
type visit struct {
	Check
	Finding
	made map[string]bool
	// was is where the run stood, and stand where it is to.
	was, stand journal.Stand
	now        git.Position
	// leftBehind says that the run has moved to another branch, and left the old one whole.
	leftBehind bool
}

func (v *visit) run() (err error) {
	if v.now, err = v.Repo.Position(); err != nil {
		return err
	}
	if unfinished := v.Repo.Unfinished(); unfinished != nil {
		return v.bear(unfinished)
	}
	if v.was.Repository != "" {
		err = v.hold()
	}
	v.stand.Repository, v.stand.Branch, v.stand.Commit = v.Repo.Top, v.now.Branch, v.now.Commit
	return err
}

// bear lets a merge or rebase go on if the workflow began it, perhaps for an
// agent to resolve. Until it ends, HEAD says nothing of where the run stands.
func (v *visit) bear(unfinished error) error {
	if !v.Lenient && !v.Shared && !v.was.Unfinished && v.Mover != Script && v.Mover != Workflow {
		return unfinished
	}
	if v.stand = v.was; !v.Shared {
		v.stand.Made, v.stand.Unfinished = nil, true
	}
	return nil
}

func (v *visit) hold() error {
	if v.Mover == Person && v.Repo.Top != v.was.Repository {
		v.notice("the run began in %s, and goes on in %s", v.was.Repository, v.Repo.Top)
	}
	if v.now.Branch != v.was.Branch {
		if err := v.holdBranch(); err != nil {
			return err
		}
	}
	if v.now.Commit == v.was.Commit {
		return nil
	}
	return v.holdCommits()
}

// holdCommits sees that the branch has kept its work, and notes which of its new commits are the run's.
func (v *visit) holdCommits() error {
	move, lost, err := v.compare(v.now.Commit)
	if err != nil {
		return err
	}
	if len(lost) > 0 && v.Mover != Workflow {
		return v.regain(lost)
	}
	if v.Mover != Person {
		for _, c := range move.Gained {
			v.stand.Made = append(v.stand.Made, c.Hash)
		}
		return nil
	}
	for _, c := range v.own(move.Dropped) {
		if successor, found := move.Successor(c); found {
			v.stand.Made = append(v.stand.Made, successor.Hash)
		}
	}
	return nil
}

// compare returns the commits that the run would lose by standing on another.
func (v *visit) compare(commit string) (move git.Move, lost []git.Commit, err error) {
	if move, err = v.Repo.Move(v.was.Commit, commit); err != nil {
		// With the run's refs deleted, git may have collected the old commit.
		if found, unknown := v.Repo.Resolve(cmp.Or(v.was.Commit, commit)); found == "" && unknown == nil {
			return git.Move{}, nil, nil
		}
		return move, nil, err
	}
	dropped := move.Dropped
	if v.Mover == Person || v.leftBehind {
		dropped = v.own(dropped)
	}
	lost, err = move.Lost(dropped)
	return move, lost, err
}

func (v *visit) own(commits []git.Commit) []git.Commit {
	return slices.DeleteFunc(slices.Clone(commits), func(c git.Commit) bool { return !v.made[c.Hash] })
}
