package redgreen

import (
	"fmt"
	"slices"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/tools/contracts"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// WellFormed says whether contracts could be read without a problem.
func WellFormed(c contracts.Set) Verdict {
	a := attempt{evidence: job.Evidence{Kind: "contracts", Tests: c.Names, Detail: fmt.Sprintf("%d well formed", len(c.Names))}}
	a.refuse(Unproved, c.Problems...)
	return a.conclude()
}

// Covers checks that each contract has a test of its name: one that a test file
// declares, or, since not every way to declare one is known, one that ran on this very tree.
func (p Prover) Covers(c contracts.Set) (Verdict, error) {
	return p.prove("contracts", func(a *attempt) error {
		a.evidence.Tests, a.evidence.Detail = c.Names, "tests exist for "+phrase.Names(c.Names)
		a.refuse(Unproved, c.Problems...)
		declared, err := a.declarations()
		floor := a.past.floor()
		for _, name := range c.Names {
			ran := a.isAsAt(floor.Tree) && slices.ContainsFunc(floor.Results.Tests, func(t testreport.Test) bool { return t.Answers(name) })
			if !ran && !declared.has(name) {
				a.refuse(Unproved, "no test file declares a test named "+name)
			}
		}
		return err
	})
}
