package prove

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/tools/testfile"
)

// open settles what is compared, and by which rules.
func (t *trial) open() (err error) {
	v := &t.verdict
	tip, err := t.findHead()
	if err != nil {
		return err
	}
	since, err := t.findBase(tip)
	if err != nil {
		return err
	}
	from, to, err := t.sides()
	if err != nil {
		return err
	}
	if t.rules, err = t.readRules(from, to); err != nil {
		return err
	}
	if t.asksPerson() || t.Gate {
		v.Approver = Person
	}
	t.lab = newLab(t)
	if t.work, err = t.newSpan(from, to); err != nil {
		return err
	}
	return t.gatherDeclarations(tip, since)
}

// asksPerson reports that a reviewer's approval does not count.
func (t *trial) asksPerson() bool { return t.rules.Proof.TestChanges == "ask" }

// findHead returns the last commit of the work, which is "" before the first.
func (t *trial) findHead() (tip string, err error) {
	if t.Head == Worktree || t.Head == "" && t.Run != nil {
		now, err := t.Repo.Capture("")
		t.verdict.Head = now.Commit
		return now.Head, err
	}
	if tip, err = t.Repo.Resolve(cmp.Or(t.Head, "HEAD")); err == nil && tip == "" && t.Head != "" && t.Head != "HEAD" {
		err = fmt.Errorf("--head %s names no commit of this repository; for the files on disk, give --head %s", t.Head, Worktree)
	}
	t.verdict.Head = tip
	return tip, err
}

// findBase returns the last commit before the work.
func (t *trial) findBase(tip string) (since string, err error) {
	switch {
	case t.Base != "":
		since, err = t.namedBase(tip)
	case t.Run != nil:
		snapshot, commit := t.Start()
		if since = commit; t.verdict.Head != tip {
			t.verdict.Base = snapshot
			return since, nil
		}
	case tip != "":
		if since, err = t.Repo.ForkPoint(tip); err == nil && since == "" {
			err = errors.New("found no default branch that shares history with this one: give --base REF, or in a shallow clone `git fetch --unshallow`")
		}
	}
	t.verdict.Base = since
	return since, err
}

// namedBase goes back to where the head left it, or what was added there since would count as removed.
func (t *trial) namedBase(tip string) (string, error) {
	named, err := t.Repo.Resolve(t.Base)
	if err == nil && named == "" {
		err = fmt.Errorf("--base %s names no commit of this repository; a shallow clone needs `git fetch --unshallow`", t.Base)
	}
	if err != nil || tip == "" || t.Run != nil {
		return named, err
	}
	shared, err := t.Repo.MergeBase(tip, named)
	return cmp.Or(shared, named), err
}

// sides returns the two trees. In a run both have the user's own uncommitted
// files, so that the work may use them and is not blamed for them.
func (t *trial) sides() (from, to string, err error) {
	var theirs []git.Graft
	if t.Run != nil && len(t.Run.Theirs) > 0 {
		now, err := t.Repo.Capture("")
		if err != nil {
			return "", "", err
		}
		for _, file := range testfile.Below(t.Repo.Prefix, t.Run.Theirs) {
			if !slices.Contains(t.Run.Changed, t.Repo.Prefix+file) {
				theirs = append(theirs, git.Graft{Path: file, From: now.Tree})
			}
		}
	}
	from, fromErr := t.Repo.Graft(t.verdict.Base, theirs...)
	to, toErr := t.Repo.Graft(t.verdict.Head, theirs...)
	return from, to, cmp.Or(fromErr, toErr)
}

// checkCommitted refuses to judge commits when the work is not in them.
func (t *trial) checkCommitted() error {
	if head, err := t.Repo.Head(); err != nil || head != t.verdict.Head {
		return err
	}
	paths, err := t.Repo.Uncommitted()
	if !slices.ContainsFunc(paths, func(path string) bool { return !strings.HasSuffix(path, ".md") }) {
		t.lab.onDisk = t.work.to
	}
	if t.Run != nil {
		paths = lists.Filter(paths, func(path string) bool { return slices.Contains(t.Run.Changed, path) })
	}
	excluded, _ := t.Repo.Globs(t.Exclude) // the span has checked them
	t.verdict.Uncommitted = testfile.Below(t.Repo.Prefix, slices.DeleteFunc(paths, excluded.Match))
	loose := lists.Filter(t.verdict.Uncommitted, testfile.IsSource)
	if len(loose) > 0 && (t.Run != nil || len(t.work.files) == 0) {
		t.refuse(Problem{
			Kind: Uncommitted, File: loose[0], Message: "the work is not committed: " + phrase.Names(loose),
			Cure: "commit it, or prove the files on disk with --head " + Worktree,
		})
	}
	return err
}
