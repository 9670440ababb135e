package git

import (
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

// Head returns the commit that is checked out, or "" before the first commit.
func (r *Repo) Head() (string, error) {
	if commit := r.plainPosition().Commit; commit != "" {
		return commit, nil
	}
	return r.Resolve("HEAD")
}

// Branch returns the short name of the current branch, or "" if HEAD is detached.
func (r *Repo) Branch() (string, error) {
	ref, err := r.git("symbolic-ref", "-q", "HEAD").optionalLine()
	return strings.TrimPrefix(ref, branchRefs), err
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

// moveHead moves the current branch, provided that it is still at from.
func (r *Repo) moveHead(from, to, reason string) error {
	if to == "" {
		return r.git("update-ref", "-m", reason, "-d", "HEAD", from).run()
	}
	return r.git("update-ref", "-m", reason, "HEAD", to, from).run()
}
