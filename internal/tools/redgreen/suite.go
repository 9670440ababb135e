package redgreen

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ralph/ralph/internal/tools/testreport"
)

// chooseSuite keeps to the command used so far, unless the caller names another.
func (a *attempt) chooseSuite() (err error) {
	a.suite = a.Suite
	usual := cmp.Or(a.past.suite(), a.Configured)
	if a.evidence.Kind == kindBaseline && a.Configured.Command != "" {
		usual = a.Configured
	}
	if a.suite == (testreport.Suite{}) || a.suite == (testreport.Suite{Command: usual.Command}) {
		a.suite = usual
	}
	open := a.suite == testreport.Suite{}
	if a.suite, err = a.suite.Resolve(a.Repo.Workspace()); err != nil && open && a.Fallback != "" {
		a.suite, err = testreport.Suite{Command: a.Fallback}.Resolve(a.Repo.Workspace())
	}
	a.evidence.Command = a.suite.Command
	return err
}

func (a *attempt) keepSuite(proved testreport.Suite) {
	if proved.Runner != "" && proved != a.suite {
		a.refuse(TestsChanged, fmt.Sprintf("the tests were proved with %q, read as %s: run them the same way", proved.Command, proved.Runner))
	}
}

// runNamed chooses the suite for a run. It goes on from the quick command to the full one, if the first leaves out a named test.
func (a *attempt) runNamed(names []string, run func() error) (err error) {
	full := a.Suite
	a.Suite.Command = cmp.Or(a.Quick, full.Command)
	if err = a.chooseSuite(); err == nil {
		err = run()
	}
	if err != nil || a.Quick == "" || !slices.ContainsFunc(names, a.leftOut) {
		return err
	}
	if full, unknown := full.Resolve(a.Repo.Workspace()); unknown == nil {
		a.suite, a.evidence.Command = full, full.Command
		err = run()
	}
	return err
}

// leftOut does not count a test that may only have failed to compile.
func (a *attempt) leftOut(name string) bool {
	found := a.resultsOf(name)
	return len(found.Tests)+len(a.report.Broken) == 0 || len(found.With(testreport.Skipped)) > 0
}

func (a *attempt) runTests(ctx context.Context) (err error) {
	a.report, err = a.suite.Run(ctx, testreport.Options{Dir: a.Repo.Workspace(), Timeout: a.Timeout})
	a.evidence.Exit = a.report.Exit
	return err
}

// ranProperly refuses a run that can prove nothing either way.
func (a *attempt) ranProperly() bool {
	if trouble := a.report.Trouble(); trouble != "" {
		a.refuse(Unproved, trouble)
		return false
	}
	return true
}
