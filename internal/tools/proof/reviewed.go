package proof

import (
	"context"
	"slices"

	"github.com/ralph/ralph/internal/tools/testfile"
	"github.com/ralph/ralph/internal/tools/testreport"
)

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
		return a.record(entry{Suite: a.suite, Results: a.report.Results})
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
