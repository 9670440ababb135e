package redgreen

import (
	"fmt"
	"strings"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// judgeRegressions holds the run against the floor. The named tests are judged elsewhere.
func (a *attempt) judgeRegressions(names []string) {
	floor, now := a.past.floor().Results, a.report.Results
	for _, group := range now.Broken {
		a.blame(floor.IsBroken(group), group, "does not compile, load or run to its end")
	}
	for _, t := range now.With(testreport.Failed) {
		if before := floor.Find(t.ID()).Status; !answersAny(t, names) {
			a.blame(before == testreport.Failed || before == "" && floor.IsBroken(t.Group) || a.ignores(t), t.ID(), "fails")
		}
	}
	a.refuse(Unproved, a.lost(floor, now, names, false)...)
	if a.holds() && len(now.With(testreport.Passed)) == 0 {
		a.refuse(Unproved, "no test passed")
	}
	a.evidence.Detail = now.Counts()
	if old := a.verdict.FailingBefore; len(old) > 0 {
		a.evidence.Detail += "; failing before the work: " + phrase.Names(old)
	}
}

func (a *attempt) blame(excused bool, subject, problem string) {
	if excused {
		a.verdict.FailingBefore = append(a.verdict.FailingBefore, subject)
	} else {
		a.refuse(Unproved, subject+" "+problem)
	}
}

// lost lists the tests that passed and are now skipped or gone. While tests
// are meant to fail, it spares those that a failure may have kept from running.
func (a *attempt) lost(floor, now testreport.Results, names []string, failing bool) []string {
	was, is := casesOf(floor), casesOf(now)
	var problems []string
	for _, t := range floor.With(testreport.Passed) {
		status, family := now.Find(t.ID()).Status, was.family(t)
		switch {
		case a.ignores(t) || answersAny(t, names):
		case status == testreport.Skipped:
			problems = append(problems, fmt.Sprintf("%s passed earlier and is skipped now: let it run", t.ID()))
		case status != "", now.IsBroken(t.Group) && (failing || !floor.IsBroken(t.Group)):
		case family != "" && (is.passed[family] >= was.passed[family] || failing && is.failed[family]):
		default:
			problems = append(problems, fmt.Sprintf("%s passed earlier and did not run now: bring it back", t.ID()))
		}
	}
	return problems
}

// cases counts subtests and parameters by the test that they belong to. Their
// names may hold a time or a temporary path, so only their number can be kept.
type cases struct {
	all    testreport.Results
	passed map[string]int
	failed map[string]bool
}

func casesOf(results testreport.Results) cases {
	c := cases{all: results, passed: map[string]int{}, failed: map[string]bool{}}
	for _, t := range results.Tests {
		switch t.Status {
		case testreport.Passed:
			c.passed[c.family(t)]++
		case testreport.Failed:
			c.failed[c.family(t)], c.failed[t.ID()] = true, true
		}
	}
	return c
}

// family returns the ID of the test that t is a case of, or "".
func (c cases) family(t testreport.Test) string {
	parent := testreport.Test{Group: t.Group, Path: t.Path[:1]}.ID()
	if len(t.Path) > 1 && c.all.Find(parent).Status != "" {
		return parent
	}
	if name, _, found := strings.Cut(t.Path[0], "["); found && len(t.Path) == 1 {
		return testreport.Test{Group: t.Group, Path: []string{name}}.ID()
	}
	return ""
}

// Passing judges a run by itself, with no past to excuse a failure.
func Passing(suite testreport.Suite, report testreport.Report) Verdict {
	a := attempt{report: report, evidence: job.Evidence{Kind: "tests", Command: suite.Command, Exit: report.Exit}}
	if a.ranProperly() {
		a.judgeRegressions(nil)
	}
	return a.conclude()
}
