package git

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A Position is where HEAD is. Branch is "" when HEAD is detached, and Commit
// before the branch's first commit.
type Position struct{ Branch, Commit string }

func (p Position) String() string {
	if p.Branch == "" {
		return "a detached HEAD"
	}
	return "the branch " + p.Branch
}

// Position is asked around every job, so it starts git only for a ref that is not a plain file.
func (r *Repo) Position() (p Position, err error) {
	if p = r.plainPosition(); p.Commit != "" {
		return p, nil
	}
	if p.Branch, err = r.Branch(); err == nil {
		p.Commit, err = r.Head()
	}
	return p, err
}

// plainPosition has no Commit if only git can tell.
func (r *Repo) plainPosition() Position {
	head := firstLine(filepath.Join(r.GitDir, "HEAD"))
	if branch, attached := strings.CutPrefix(head, "ref: "+branchRefs); attached {
		return Position{branch, r.plainTip(branch)}
	}
	return Position{Commit: r.plainHash(head)}
}

func (r *Repo) plainTip(branch string) string {
	if strings.Contains(branch, "..") {
		return ""
	}
	return r.plainHash(firstLine(filepath.Join(r.CommonDir, branchRefs, branch)))
}

func (r *Repo) plainHash(line string) string {
	if len(line) != len(r.orEmpty("")) || strings.HasPrefix(line, "ref:") {
		return ""
	}
	return line
}

func firstLine(path string) string {
	text, _ := os.ReadFile(path)
	line, _, _ := strings.Cut(string(text), "\n")
	return line
}

// Tip returns a branch's commit, or "" if there is no such branch.
func (r *Repo) Tip(branch string) (string, error) {
	if tip := r.plainTip(branch); tip != "" {
		return tip, nil
	}
	return r.Resolve(branchRefs + branch)
}

// SwitchTo checks out a branch, or with none the commit. Uncommitted changes
// come along, and it fails sooner than overwrite one, or an ignored file.
func (r *Repo) SwitchTo(p Position) error {
	target := []string{"--", p.Branch}
	if p.Branch == "" {
		target = []string{"--detach", p.Commit}
	}
	return r.changing(func() error {
		return r.git(append([]string{"switch", "-q", "--no-overwrite-ignore"}, target...)...).run()
	})
}

// EnterBranchAt makes a branch at a commit, and checks it out as SwitchTo does.
// With no commit it is EnterBranch.
func (r *Repo) EnterBranchAt(name, commit string) (leave func() error, err error) {
	if commit == "" {
		return r.EnterBranch(name)
	}
	from, err := r.Position()
	if err := cmp.Or(err, r.CheckBranchName(name)); err != nil {
		return nil, err
	}
	leave = func() error {
		return errors.Join(r.SwitchTo(from), r.git("update-ref", "-d", branchRefs+name, commit).run())
	}
	return leave, r.changing(func() error {
		return r.git("switch", "-q", "--no-overwrite-ignore", "--no-track", "-c", name, commit).run()
	})
}

// EnterBranch checks out a branch of this repository or of a remote, or else
// makes it at HEAD. Leave takes that back, as long as nothing else has changed.
func (r *Repo) EnterBranch(name string) (leave func() error, err error) {
	if err := r.CheckBranchName(name); err != nil {
		return nil, err
	}
	from, err := r.Position()
	if err != nil || from.Branch == name {
		return func() error { return nil }, err
	}
	tip, err := r.Tip(name)
	remote, remoteErr := r.Refs("refs/remotes/*/" + name)
	if err := cmp.Or(err, remoteErr); err != nil {
		return nil, err
	}
	if tip != "" || len(remote) > 0 {
		return func() error { return r.SwitchTo(from) }, r.SwitchTo(Position{Branch: name})
	}
	return func() error {
		if from.Commit == "" {
			return r.StartBranch(from.Branch)
		}
		return errors.Join(r.SwitchTo(from), r.git("branch", "-q", "-d", name).run())
	}, r.StartBranch(name)
}

// CheckBranchName fails for a name that no branch can have.
func (r *Repo) CheckBranchName(name string) error {
	if strings.HasPrefix(name, "-") || name == "HEAD" || r.git("check-ref-format", branchRefs+name).run() != nil {
		return fmt.Errorf("%q cannot be the name of a branch", name)
	}
	return nil
}

// LastSwitch returns the commit at which HEAD last changed branch, or "" if the reflog does not say.
func (r *Repo) LastSwitch() string { return r.lastInReflog("HEAD", "checkout: moving from ") }

// SwitchedAfter reports that HEAD has changed branch since a time, by the clock that
// stamps files. The reflog would tell only the second.
func (r *Repo) SwitchedAfter(then time.Time) bool {
	head, err := os.Lstat(filepath.Join(r.GitDir, "HEAD"))
	return err == nil && head.ModTime().After(then)
}

// Renamed reports that one branch is another under a new name.
func (r *Repo) Renamed(from, to string) bool {
	return to != "" && r.lastInReflog(branchRefs+to, "renamed "+branchRefs+from+" to ") != ""
}

func (r *Repo) lastInReflog(ref, words string) string {
	commit, _ := r.git("log", "-g", "-1", "--no-show-signature", "--format=%H", "-F", "--grep-reflog="+words, ref, "--").line()
	return commit
}

// Stranded reports a commit that no branch, tag or remote has.
func (r *Repo) Stranded(commit string) bool {
	alone, err := r.git("rev-list", "-1", commit, "--not", "--branches", "--tags", "--remotes").line()
	return alone != "" || err != nil
}

// Regain moves HEAD forward to a commit that a reset took it back from. It
// fails with an *OverlapError if a file in the way has been edited since.
func (r *Repo) Regain(at Position, commit string) error {
	return r.changing(func() error {
		if head, err := r.Head(); err != nil || head == commit {
			return err
		}
		return r.runForward(forward{Branch: at.Branch, Worktree: r.Top, From: at.Commit, To: commit}, true)
	})
}
