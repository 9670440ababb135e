package prove

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/tools/testfile"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// checkHoldout runs tests that the author never saw. It tells only their names,
// since whoever mends the code reads the verdict.
func (t *trial) checkHoldout() error {
	if t.Holdout == "" {
		return nil
	}
	held, err := readHoldout(t.Holdout)
	if err != nil {
		return err
	}
	r, results, err := t.runHoldout(held)
	if err == nil {
		r, err = t.settle(r, t.work.end, among(results))
	}
	if err != nil {
		return err
	}
	const cure = "meet the whole spec, and not only the tests that can be seen"
	for _, test := range innermost(lists.Filter(results, func(test testreport.Test) bool { return !r.HasPassed(test) })) {
		t.refuse(Problem{Kind: HeldOut, Test: test.ID(), Message: "the held-out test " + test.ID() + " " + test.Status.Verb(), Cure: cure})
	}
	switch {
	case len(t.stuckIn(r)) > 0 && !r.empty():
		t.refuse(Problem{Kind: HeldOut, Message: "the held-out tests do not compile or load: " + phrase.Names(t.stuckIn(r)), Cure: cure})
	case len(results) == 0:
		t.refuse(Problem{Kind: HeldOut, Message: "no held-out test ran", Cure: "lay " + t.Holdout + " out like the project, so that the runner finds its files"})
	}
	return nil
}

func readHoldout(dir string) (held []git.Graft, err error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("--holdout %s must be a folder of tests, and there is no such folder", dir)
	}
	folder := os.DirFS(dir)
	err = fs.WalkDir(folder, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || testfile.IsGenerated(file) {
			return err
		}
		text, err := fs.ReadFile(folder, file)
		held = append(held, git.Graft{Path: file, Text: lists.OrEmpty(text)})
		return err
	})
	if err == nil && len(held) == 0 {
		err = errors.New("it is empty")
	}
	if err != nil {
		return nil, fmt.Errorf("--holdout %s must be a folder of tests: %w", dir, err)
	}
	return held, nil
}

// runHoldout prefers the base's helpers and settings, which the author has not
// touched, and the files' own places. It goes on until the tests load.
func (t *trial) runHoldout(held []git.Graft) (r run, results []testreport.Test, err error) {
	untouched, err := t.work.withOld(lists.Filter(t.work.judges(), func(f *file) bool { return !t.work.taken[f] }))
	if err != nil {
		return r, nil, err
	}
	for _, dir := range slices.Compact([]string{".", t.work.end.testFolder()}) {
		for _, tree := range slices.Compact([]string{untouched, t.work.to}) {
			if r, results, err = t.runIn(tree, dir, held); err != nil {
				return r, nil, err
			}
			if len(results) > 0 && len(t.stuckIn(r)) == 0 && !slices.ContainsFunc(results, func(test testreport.Test) bool { return test.Errored }) {
				return r, results, nil
			}
		}
		if len(results) > 0 || slices.ContainsFunc(held, func(g git.Graft) bool { return path.Dir(g.Path) != "." }) {
			break
		}
	}
	return r, results, nil
}

func (t *trial) runIn(tree, dir string, held []git.Graft) (run, []testreport.Test, error) {
	held = slices.Clone(held)
	e := experiment{about: "the held-out tests", suite: t.after.suite}
	for i := range held {
		if held[i].Path = path.Join(dir, held[i].Path); testfile.SideOf(held[i].Path) == testfile.Tests {
			e.only = append(e.only, held[i].Path)
		}
	}
	tree, err := t.Repo.Graft(tree, held...)
	if err != nil {
		return run{}, nil, err
	}
	e.tree = tree
	where, catalogErr := t.newCatalog(tree)
	r, err := t.lab.repeat(e)
	return r, lists.Filter(r.Tests, func(test testreport.Test) bool { return slices.Contains(e.only, where.find(test).file) }), cmp.Or(catalogErr, err)
}
