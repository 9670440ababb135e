package prove

import (
	"slices"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/tools/stubs"
)

// checkStubs refuses unfinished work, but for that in a file which a person allows.
func (t *trial) checkStubs() error {
	for _, stub := range stubs.Added(t.work.code()) {
		if !slices.ContainsFunc(t.Declarations, func(d job.Declaration) bool { return d.By == job.ByPerson && covers(d.Name, stub.File) }) {
			problem := Problem{Kind: Stub, File: stub.File, Message: stub.String(), Cure: stub.Cure}
			if t.Run == nil {
				problem.Cure += ". To leave it unfinished: --allow " + proc.Word(stub.File)
			}
			t.refuse(problem)
		}
	}
	return nil
}
