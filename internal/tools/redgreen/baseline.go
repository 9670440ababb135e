package redgreen

import (
	"context"
	"errors"
	"slices"

	"github.com/ralph/ralph/internal/tools/testfile"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// Baseline records how the tests stand before any work. A run takes one for
// each working tree, since a second would excuse the run's own failures.
func (p Prover) Baseline(ctx context.Context) (Verdict, error) {
	return p.prove(kindBaseline, func(a *attempt) error {
		taken := a.past.last(func(r record) bool { return r.Entry.Kind == kindBaseline && r.Entry.Dir == a.past.dir })
		if taken >= 0 && a.Run.RunID != "" {
			first := a.past.records[taken].Entry
			a.evidence.Command, a.evidence.Tree, a.evidence.Exit = first.Suite.Command, first.Tree, first.Exit
			a.describeBaseline(first.Results)
			return nil
		}
		return a.takeBaseline(ctx)
	})
}

func (a *attempt) takeBaseline(ctx context.Context) error {
	err := a.chooseSuite()
	if err == nil {
		err = a.runTests(ctx)
	}
	if err != nil && !errors.Is(err, testreport.ErrNoRunner) {
		return err
	}
	files, listErr := a.files("", a.tree)
	if listErr != nil {
		return listErr
	}
	// With no tests yet, it does not matter that nothing can run them.
	if hasTests := slices.ContainsFunc(files, testfile.NamedAsTest); hasTests && err != nil {
		return err
	} else if hasTests && a.report.Unexplained() || a.report.TimedOut {
		a.ranProperly()
	}
	// What was detected in a project without tests may not be what it will use.
	if a.report.NothingRan() {
		a.suite = a.Suite
	}
	a.describeBaseline(a.report.Results)
	return a.record(entry{Exit: a.report.Exit})
}

func (a *attempt) describeBaseline(results testreport.Results) {
	a.verdict.FailingBefore = failures(results)
	a.evidence.Tests = a.verdict.FailingBefore
	a.evidence.Detail = results.Counts()
}

func failures(results testreport.Results) []string {
	list := slices.Clone(results.Broken)
	for _, t := range results.With(testreport.Failed) {
		list = append(list, t.ID())
	}
	return list
}
