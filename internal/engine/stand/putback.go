package stand

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/phrase"
)

func (v *visit) notice(format string, args ...any) {
	v.Notices = append(v.Notices, fmt.Sprintf(format, args...))
}

func (v *visit) mayPutBack() bool { return (v.Mover == Person || v.Mover == Agent) && !v.Shared }

// holdBranch follows HEAD to another branch, or brings it back, or refuses.
func (v *visit) holdBranch() (err error) {
	home := git.Position{Branch: v.was.Branch, Commit: v.was.Commit}
	if home.Branch != "" {
		if home.Commit, err = v.Repo.Tip(home.Branch); err != nil {
			return err
		}
	}
	switch gone := home.Commit == ""; {
	case v.Mover == Workflow:
		return nil
	case v.agentMayLead(home):
		v.Leeway.left = append(v.Leeway.left, home.Branch)
		v.notice("the agent has moved to %s, and the run goes on there; `--branch NAME` holds a run to one", v.now)
		return nil
	case v.Mover == Script && v.holdsAll(), gone && (v.was.Commit == "" || v.Repo.Renamed(home.Branch, v.now.Branch)):
		v.notice("the run goes on on %s", v.now)
		return nil
	case gone:
		return v.astray(home, "that branch is gone", "git switch -c "+home.Branch+" "+git.ShortHash(v.was.Commit))
	case !v.mayPutBack():
		return v.astray(home, "", switchCommand(home))
	case v.Mover == Person:
		return v.bringBackPerson(home)
	}
	return v.bringBackAgent(home)
}

func (v *visit) holdsAll() bool {
	_, lost, err := v.compare(v.now.Commit)
	return len(lost) == 0 && err == nil
}

func (v *visit) bringBackPerson(home git.Position) error {
	switch {
	case v.now.Branch == "" && v.Repo.Stranded(v.now.Commit):
		return v.astray(home, "the commits here are on no branch", "git branch NAME && "+switchCommand(home))
	case v.isFallback(home) && v.now.Branch != "" && !v.Repo.IsDefault(v.now.Branch) && v.holdsAll():
		// They may have left it so that the run would not commit there.
		return v.astray(home, "", switchCommand(home))
	}
	return v.switchBack(home)
}

// isFallback reports a place that a run works in only for want of a branch of its own.
func (v *visit) isFallback(p git.Position) bool { return p.Branch == "" || v.Repo.IsDefault(p.Branch) }

// bringBackAgent takes along what the agent committed, if it did so on top of the run's own branch.
func (v *visit) bringBackAgent(home git.Position) error {
	arrival := v.Repo.LastSwitch()
	switch {
	case v.now.Commit == arrival || v.now.Commit == home.Commit:
		return v.switchBack(home)
	case arrival != home.Commit || !v.Repo.Contains(v.now.Commit, home.Commit):
		pick := " && git cherry-pick " + git.ShortHash(arrival) + ".." + git.ShortHash(v.now.Commit)
		if arrival == "" {
			pick = ""
		}
		return v.astray(home, "the agent has committed there", switchCommand(home)+pick)
	case v.Repo.IsDefault(home.Branch):
		return v.astray(home, "the agent has committed there", switchCommand(home)+" && git merge --ff-only "+git.ShortHash(v.now.Commit))
	}
	left := v.now
	v.now.Branch = home.Branch
	v.notice("the agent left the tree on %s; the run is back on %s, with what was committed there", left, home)
	if home.Branch == "" {
		return v.Repo.SwitchTo(v.now)
	}
	return v.Repo.StartBranch(home.Branch)
}

func (v *visit) switchBack(home git.Position) error {
	if err := v.Repo.SwitchTo(home); err != nil {
		why := err.Error()
		if failure, ok := errors.AsType[*git.CommandError](err); ok {
			why = strings.Join(strings.Fields(failure.Stderr), " ")
		}
		return v.astray(home, "git will not switch back ("+why+")", switchCommand(home))
	}
	v.notice("the tree was on %s, and is back on %s, where this run works", v.now, home)
	v.now = home
	return nil
}

func switchCommand(p git.Position) string {
	if p.Branch == "" {
		return "git switch --detach " + git.ShortHash(p.Commit)
	}
	return "git switch " + p.Branch
}

func (v *visit) astray(home git.Position, why, cure string) error {
	text := fmt.Sprintf("the run works on %s, but %s is on %s", home, v.Repo.Top, v.now)
	if why != "" {
		text += ", and " + why
	}
	text += "\nTo go back: " + cure
	if v.Resume != "" && v.now.Branch != "" && v.holdsAll() {
		text += "\nTo go on here: " + v.Resume + " --branch " + v.now.Branch
	}
	return errors.New(text)
}

// regain undoes a reset, provided that nothing has been committed since.
func (v *visit) regain(lost []git.Commit) error {
	what := fmt.Sprintf("%s has lost %s", v.now, git.NameCommits(lost))
	cure := "git merge " + git.ShortHash(v.was.Commit)
	if v.mayPutBack() && v.Repo.Contains(v.was.Commit, v.now.Commit) {
		err := v.Repo.Regain(v.now, v.was.Commit)
		overlap, inTheWay := errors.AsType[*git.OverlapError](err)
		if !inTheWay {
			v.now.Commit, v.Dropped = v.was.Commit, lost
			v.notice("%s had lost %s; that is put back", v.now, git.NameCommits(lost))
			return err
		}
		cure = "commit or move " + phrase.Paths(overlap.Paths) + ", then " + cure
	}
	return fmt.Errorf("%s, in %s\nTo bring that back: %s\nTo go on without it: ralph rewind N, or git revert once it is back", what, v.Repo.Top, cure)
}
