// Package proof shows, by running a project's tests, that new tests failed
// before the code and pass after it, and that no earlier test was lost on the
// way. It also runs a task's own [Checks], and reports them as evidence.
package proof

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// A Prover runs the proofs of one scope in one working tree.
type Prover struct {
	Repo *git.Repo
	Run  job.Context
	// Suite holds what the caller chose. The rest is remembered, or detected.
	Suite   testreport.Suite
	Timeout time.Duration
	// Configured comes before detection. It gives way to a remembered command, except in a new baseline.
	Configured testreport.Suite
	// Quick is a command for red and green to use in place of the suite's, if it runs the named tests.
	Quick string
	// Fallback is the command to use if there is no other whose results can be read.
	Fallback string
	// Ignore names tests that may fail or vanish: flaky or retired ones.
	Ignore []string
	// NamedOnly has red and green judge the named tests alone, where `ralph prove` judges the earlier ones.
	NamedOnly bool
	// Preserves says that the work adds no behaviour, so it may have no red proof.
	Preserves bool
}

// A Fault says why a proof does not hold.
type Fault string

// The faults.
const (
	Unproved     Fault = "unproved"
	NoRunner     Fault = "no_runner"
	NotRed       Fault = "not_red"
	TestsChanged Fault = "tests_changed"
)

// A Verdict is the payload of a proof.
type Verdict struct {
	job.Outcome
	Fault Fault `json:"fault,omitempty"`
	// Problems tells whoever must act what is wrong.
	Problems []string `json:"problems,omitempty"`
	// FailingBefore lists failures that are older than the work.
	FailingBefore []string `json:"failing_before,omitempty"`
	// Edited lists test files in which earlier lines were changed, as was allowed.
	Edited []string `json:"edited,omitempty"`
	Output string   `json:"output,omitempty"`
}

// An attempt is one proof in the making.
type attempt struct {
	Prover
	past     history
	tree     string
	suite    testreport.Suite
	report   testreport.Report
	evidence job.Evidence
	verdict  Verdict
}

// prove does what every proof shares. It loads the earlier proofs and captures
// the tree, runs the steps, and gives the verdict.
func (p Prover) prove(kind string, steps func(*attempt) error) (Verdict, error) {
	past, err := p.history()
	if err != nil {
		return Verdict{}, err
	}
	now, err := p.Run.Capture(p.Repo)
	if err != nil {
		return Verdict{}, err
	}
	a := &attempt{Prover: p, past: past, tree: now.Tree, evidence: job.Evidence{Kind: kind, Tree: now.Tree}}
	if err := steps(a); errors.Is(err, testreport.ErrNoRunner) {
		a.refuse(NoRunner, err.Error())
	} else if err != nil {
		return Verdict{}, err
	}
	return a.conclude(), nil
}

func (a *attempt) conclude() Verdict {
	v := a.verdict
	a.evidence.Holds = a.holds()
	if !a.holds() {
		a.evidence.Detail, a.evidence.Weak = v.Problems[0], false
		v.Summary, v.Output = a.evidence.Kind+" does not hold: "+v.Problems[0], a.report.Output
	} else {
		v.Summary = a.evidence.Kind + ": " + a.evidence.Detail
	}
	v.Problems = phrase.Few(v.Problems, 30)
	v.Evidence = append([]job.Evidence{a.evidence}, v.Evidence...)
	return v
}

func (a *attempt) holds() bool { return a.verdict.Fault == "" }

// refuse notes problems. Of several faults, any other outweighs NotRed, which
// says that the tests ran well.
func (a *attempt) refuse(fault Fault, problems ...string) {
	if len(problems) > 0 && (a.holds() || a.verdict.Fault == NotRed) {
		a.verdict.Fault = fault
	}
	a.verdict.Problems = append(a.verdict.Problems, problems...)
}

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

// record files a proof that holds.
func (a *attempt) record(e entry) error {
	if !a.holds() {
		return nil
	}
	e.Kind, e.Dir, e.Tree = a.evidence.Kind, a.Repo.Workspace(), a.tree
	return a.ledger().Add(e)
}

func (a *attempt) ignores(t testreport.Test) bool { return answersAny(t, a.Ignore) }
