package proof

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// Green proves that the tests last proved red pass, that neither they nor the
// way they run have changed since, and that nothing else has regressed. Once
// that has held it is Check, so that one step can follow every later fix.
func (p Prover) Green(ctx context.Context, allowEdits bool) (Verdict, error) {
	return p.prove(kindGreen, func(a *attempt) error {
		at := a.past.lastRed(func(entry) bool { return true })
		switch {
		case at < 0 && a.Preserves:
			a.evidence.Kind, a.evidence.Detail = "contracts", "there are none"
			return nil
		case at < 0:
			a.refuse(Unproved, "no test has been proved red: run `ralph tools test red` before the code is written")
			return nil
		case a.NamedOnly:
			return a.greenAlone(ctx, a.past.records[at].Entry, a.past.wentGreen(at))
		case a.past.wentGreen(at):
			a.evidence.Kind = kindRegression
			return a.check(ctx, allowEdits)
		}
		return a.green(ctx, a.past.records[at].Entry)
	})
}

func (a *attempt) green(ctx context.Context, red entry) error {
	a.evidence.Tests = red.Names
	if a.Suite == (testreport.Suite{}) {
		a.Suite = red.Suite
	}
	if err := a.chooseSuite(); err != nil {
		return err
	}
	a.keepSuite(red.Suite)
	changed, err := a.altered(red.Tree)
	if err != nil {
		return err
	}
	a.refuse(TestsChanged, a.restoreHints(red.Tree, changed, "changed since the tests were proved red")...)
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
	return a.record(entry{Suite: a.suite, Names: red.Names, Results: a.report.Results})
}

// greenAlone lets any file change. The named tests must pass as they are, and as they were proved red.
func (a *attempt) greenAlone(ctx context.Context, red entry, passedOnce bool) error {
	a.evidence.Tests, a.evidence.Detail = red.Names, phrase.Names(red.Names)+" passed"
	if red.Suite.Command != a.Quick {
		a.Suite = cmp.Or(a.Suite, red.Suite)
	}
	if err := a.runNamed(red.Names, func() error { return a.runTests(ctx) }); err != nil || !a.ranProperly() {
		return err
	}
	for _, name := range red.Names {
		a.mustPass(name)
	}
	if err := a.replayRed(ctx, red, passedOnce); err != nil {
		return err
	}
	return a.record(entry{Suite: a.suite, Names: red.Names, Results: a.report.Results})
}

// replayRed runs the named tests as they were proved red. Once they have passed,
// a later fix may rename what they call, so only a failed assertion counts.
func (a *attempt) replayRed(ctx context.Context, red entry, passedOnce bool) error {
	changed, err := a.altered(red.Tree)
	if err != nil || len(changed) == 0 || !a.holds() {
		return err
	}
	old, err := a.runMixed(ctx, a.tree, red.Tree)
	for _, name := range red.Names {
		found := lists.Filter(old.Tests, func(t testreport.Test) bool { return t.Answers(name) })
		failed := slices.ContainsFunc(found, func(t testreport.Test) bool { return t.Status == testreport.Failed && (!passedOnce || !t.Errored) })
		if failed || len(found) == 0 && !passedOnce {
			a.refuse(TestsChanged, fmt.Sprintf("%s fails as it was written before %s changed: mend the code, or have a wrong test rewritten and proved red again", name, phrase.Names(changed)))
			a.report.Output = old.Output
		}
	}
	return err
}

func (a *attempt) keepSuite(proved testreport.Suite) {
	if proved.Runner != "" && proved != a.suite {
		a.refuse(TestsChanged, fmt.Sprintf("the tests were proved with %q, read as %s: run them the same way", proved.Command, proved.Runner))
	}
}

func (a *attempt) mustPass(name string) {
	found := a.resultsOf(name)
	if len(found.Tests) == 0 {
		a.refuse(Unproved, name+" did not run")
	}
	for _, t := range found.Tests {
		if t.Status != testreport.Passed {
			a.refuse(Unproved, fmt.Sprintf("%s must pass, but %s", t.ID(), t.Status.Verb()))
		}
	}
}

func (a *attempt) restoreHints(tree string, files []string, why string) []string {
	var hints []string
	for _, file := range files {
		cure := fmt.Sprintf("put it back (`git show %s:%s` prints it)", tree, a.Repo.Prefix+file)
		if _, err := a.Repo.FileAt(tree, file); err != nil {
			cure = "remove it"
		}
		hints = append(hints, fmt.Sprintf("%s %s: %s, or have a wrong test rewritten and proved red again", file, why, cure))
	}
	return hints
}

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
	if !a.holds() {
		return nil
	}
	if err := a.runTests(ctx); err != nil || !a.ranProperly() {
		return err
	}
	a.judgeRegressions(nil)
	if err := a.replay(ctx, floor, testreport.Results{}); err != nil {
		return err
	}
	return a.record(entry{Suite: a.suite, Results: a.report.Results})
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
