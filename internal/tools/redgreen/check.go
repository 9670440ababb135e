package redgreen

import (
	"context"
	"fmt"
	"slices"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/tools/testfile"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// Check proves that every test that passed before still does. Tests may be
// added. Earlier lines of a test file must stay, unless allowEdits.
func (p Prover) Check(ctx context.Context, allowEdits bool) (Verdict, error) {
	return p.prove(kindRegression, func(a *attempt) error { return a.check(ctx, allowEdits) })
}

func (a *attempt) check(ctx context.Context, allowEdits bool) error {
	floor := a.past.floor()
	if err := a.chooseSuite(); err != nil {
		return err
	}
	a.keepSuite(floor.Suite)
	edited, err := a.rewritten(floor.Tree)
	if err != nil {
		return err
	}
	if allowEdits {
		a.verdict.Edited = edited
	} else {
		a.refuse(TestsChanged, a.restoreHints(floor.Tree, edited, "may gain tests, but earlier lines of it changed")...)
	}
	return a.holdToFloor(ctx, entry{})
}

// holdToFloor runs the tests. Those of a red proof, if one is given, must pass, and no other may regress.
func (a *attempt) holdToFloor(ctx context.Context, red entry) error {
	if !a.holds() {
		return nil
	}
	if err := a.runTests(ctx); err != nil || !a.ranProperly() {
		return err
	}
	for _, name := range red.Names {
		a.mustPass(name)
	}
	a.judgeRegressions(red.Names)
	if err := a.replay(ctx, a.past.floor(), red.Results); err != nil {
		return err
	}
	return a.record(entry{Names: red.Names})
}

// replay runs the test files of the floor against the code as it is now. An
// added line can loosen a test too, and this shows whether that hid anything.
// A test that was rewritten so that it failed at red expects something new, and is spared.
func (a *attempt) replay(ctx context.Context, floor entry, red testreport.Results) error {
	if !a.holds() || len(floor.Results.With(testreport.Passed)) == 0 {
		return nil
	}
	changed, err := a.altered(floor.Tree)
	if err != nil || len(changed) == 0 {
		return err
	}
	old, err := a.runMixed(ctx, a.tree, floor.Tree)
	if err != nil {
		return err
	}
	for _, t := range old.With(testreport.Failed) {
		spared := red.Find(t.ID()).Status == testreport.Failed || red.IsBroken(t.Group)
		if floor.Results.HasPassed(t) && !spared && !t.Errored && !a.ignores(t) {
			a.refuse(TestsChanged, fmt.Sprintf("%s fails as it was written before %s changed: mend the code, not the test", t.ID(), phrase.Names(changed)))
			a.report.Output = old.Output
		}
	}
	// Old tests stop compiling when what they call is renamed, which is no fault.
	a.evidence.Weak = old.Trouble() != "" || len(failures(old.Results)) > len(failures(a.report.Results))
	a.verdict.Evidence = []job.Evidence{{
		Kind: "replay", Command: a.suite.Command, Exit: old.Exit, Tree: floor.Tree,
		Holds: a.holds(), Weak: a.holds() && a.evidence.Weak, Detail: "the earlier test files on the new code: " + old.Counts(),
	}}
	return nil
}

// checkNames is Check for work that may change what the tests expect: each
// test that passed must pass, as it is written now. The files that were
// rewritten are listed for a reviewer. With no tests at all, it is NoRunner.
func (p Prover) checkNames(ctx context.Context) (Verdict, error) {
	return p.prove(kindRegression, func(a *attempt) (err error) {
		floor := a.past.floor()
		if err = a.chooseSuite(); err != nil {
			return err
		}
		if a.verdict.Edited, err = a.rewritten(floor.Tree); err != nil {
			return err
		}
		if err = a.runTests(ctx); err != nil {
			return err
		}
		if err = a.mustHaveTests(floor); err != nil || !a.ranProperly() {
			return err
		}
		a.keepSuite(floor.Suite)
		a.judgeRegressions(nil)
		return a.record(entry{})
	})
}

func (a *attempt) mustHaveTests(floor entry) error {
	if len(floor.Results.Tests) > 0 || !a.report.NothingRan() {
		return nil
	}
	files, err := a.files("", a.tree)
	if err == nil && !slices.ContainsFunc(files, testfile.NamedAsTest) {
		return testreport.ErrNoRunner
	}
	return err
}
