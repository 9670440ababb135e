package redgreen

import (
	"cmp"
	"context"
	"fmt"
	"slices"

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
	return a.holdToFloor(ctx, red)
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
	return a.record(entry{Names: red.Names})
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
