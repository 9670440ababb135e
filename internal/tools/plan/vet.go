package plan

import (
	"fmt"
	"slices"
)

// Vet lists what keeps a newly written plan from being run. With runnable, each
// task needs a Verify command and a Commit field as well.
func (p *Plan) Vet(runnable bool) []string {
	faults := slices.Clone(p.Warnings)
	if err := p.Check(); err != nil {
		faults = append(faults, err.Error())
	}
	for _, t := range p.Tasks {
		fault := func(applies bool, text string) {
			if applies {
				faults = append(faults, fmt.Sprintf("%s: %s %s", t.place(), t.Key, text))
			}
		}
		fault(t.Title == "", "has no title")
		fault(meaning(t.Status) != Pending && !t.Optional, "is "+t.Status+" before any work is done: leave it open")
		fault(t.Leaf && len(t.Acceptance) == 0 && (t.Verify == "" || t.VerifyShared), "has no acceptance criteria")
		fault(t.Leaf && runnable && !t.VerifyRunnable, "needs a Verify field that is a command in backticks, and exits 0 once the task is done")
		fault(t.Leaf && runnable && t.Commit == "" && !t.NoCommit, "needs a Commit field: the message, or None")
	}
	return faults
}
