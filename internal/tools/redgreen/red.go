package redgreen

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/tools/testfile"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// Red proves that the named tests do not pass without the code. Tests that do
// not compile or load give a weaker proof, which strong refuses. Those of the
// names that are guards must pass instead.
//
// If some of the tests were proved red before, their code may be in the tree by
// now. They are then run against the code of that earlier proof.
func (p Prover) Red(ctx context.Context, names, guards []string, strong bool) (Verdict, error) {
	return p.prove(kindRed, func(a *attempt) error {
		a.evidence.Tests = names
		var code string
		err := a.runNamed(names, func() (err error) {
			code, err = a.runWithoutCode(ctx, names)
			return err
		})
		if err != nil || !a.ranProperly() {
			return err
		}
		if err := a.judgeRed(names, guards, strong); err != nil {
			return err
		}
		floor := a.past.floor()
		if code != a.tree {
			a.evidence.Detail += ", on the code of tree " + code
		} else if !a.NamedOnly {
			a.refuse(Unproved, a.lost(floor.Results, a.report.Results, names, true)...)
		}
		if a.verdict.Edited, err = a.rewritten(floor.Tree); err != nil {
			return err
		}
		return a.record(entry{Names: names, Code: code})
	})
}

// runWithoutCode returns the tree that the code came from.
func (a *attempt) runWithoutCode(ctx context.Context, names []string) (code string, err error) {
	earlier := a.past.lastRed(func(e entry) bool {
		return slices.ContainsFunc(e.Names, func(old string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return testfile.Key(name) == testfile.Key(old) })
		})
	})
	if earlier < 0 || a.isAsAt(a.past.records[earlier].Entry.Code) {
		return a.tree, a.runTests(ctx)
	}
	code = a.past.records[earlier].Entry.Code
	a.report, err = a.runMixed(ctx, code, a.tree)
	a.evidence.Exit = a.report.Exit
	return code, err
}

func (a *attempt) judgeRed(names, guards []string, strong bool) error {
	declared, err := a.declarations()
	if err != nil {
		return err
	}
	var weak []string
	for _, name := range names {
		found := a.resultsOf(name)
		failed := found.With(testreport.Failed)
		switch {
		case len(found.Tests) == 0 && len(a.report.Broken) > 0 && declared.has(name):
			weak = append(weak, name)
		case len(found.Tests) == 0:
			a.refuse(Unproved, name+" did not run: write a test of that name where the runner finds it")
		case slices.Contains(guards, name):
			a.judgeGuard(name, found)
		case len(found.With(testreport.Skipped)) > 0:
			a.refuse(Unproved, name+" is skipped: it must run, and fail")
		case len(failed) == 0:
			a.refuse(NotRed, fmt.Sprintf("%s passes without the code (as %s): it must test what is not there yet", name, found.Tests[0].ID()))
		case !slices.ContainsFunc(failed, func(t testreport.Test) bool { return !t.Errored }):
			weak = append(weak, name)
		}
	}
	a.evidence.Weak, a.evidence.Detail = len(weak) > 0, describeRed(names, guards)
	if a.evidence.Weak {
		a.evidence.Detail = fmt.Sprintf("weak proof, as %s did not compile, load or start", phrase.Names(weak))
	}
	if a.evidence.Weak && strong {
		a.refuse(Unproved, phrase.Names(weak)+" did not compile, load or start: each must run, and fail by its own check")
	}
	return nil
}

func (a *attempt) judgeGuard(name string, found testreport.Results) {
	if len(found.With(testreport.Passed)) < len(found.Tests) {
		a.refuse(Unproved, name+" is a guard, and does not pass without the code: it must test what works already")
	}
}

func describeRed(names, guards []string) string {
	var parts []string
	if failed := lists.Filter(names, func(name string) bool { return !slices.Contains(guards, name) }); len(failed) > 0 {
		parts = append(parts, phrase.Names(failed)+" failed")
	}
	if len(guards) > 0 {
		parts = append(parts, phrase.Names(guards)+" passed, as a guard must")
	}
	return strings.Join(parts, "; ")
}

// resultsOf returns the results that answer to a name, less any that were
// being skipped before the work began.
func (a *attempt) resultsOf(name string) testreport.Results {
	before := a.past.floor().Results
	return testreport.Results{Tests: lists.Filter(a.report.Tests, func(t testreport.Test) bool {
		return t.Answers(name) && (t.Status != testreport.Skipped || before.Find(t.ID()).Status != testreport.Skipped)
	})}
}
