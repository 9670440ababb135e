// Package redgreen serves the helpers that judge work as it goes, in the checkout: new
// tests must fail before the code and pass after it, and no earlier test may be lost on
// the way. It also runs a task's own [Checks]. Package prove judges the finished change.
package redgreen

import (
	"errors"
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

// record files a proof that holds, with the run of the tests that it rests on.
func (a *attempt) record(e entry) error {
	if !a.holds() {
		return nil
	}
	e.Kind, e.Dir, e.Tree = a.evidence.Kind, a.Repo.Workspace(), a.tree
	e.Suite, e.Results = a.suite, a.report.Results
	return a.ledger().Add(e)
}
