package plan

import (
	"slices"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/git"
)

const plansLedger = "plans"

// LastAccepted returns the plan at path as the run last opened it, or with no
// Work. Outside a run nothing is remembered.
func LastAccepted(path string) (Accepted, error) {
	last, _, err := recall(path)
	return last, err
}

// recall returns the plan as it was last accepted, and a function that stores a
// later version. Outside a run that function does nothing.
func recall(path string) (last Accepted, remember func(Accepted) error, err error) {
	run, err := job.FromEnv()
	if err != nil || run == nil {
		return last, func(Accepted) error { return nil }, err
	}
	ledger := job.OpenLedger[Accepted](*run, plansLedger)
	remember = func(a Accepted) error { return ledger.Add(a) }
	records, err := ledger.Records()
	for _, record := range slices.Backward(records) {
		if record.Entry.Work.Path == path {
			return record.Entry, remember, err
		}
	}
	return last, remember, err
}

// Accept remembers the work that a run takes on, with the checks it accepted before.
func Accept(selection Selection, work *Work) error {
	last, remember, err := recall(work.Path)
	if err != nil {
		return err
	}
	last.uphold(work)
	return remember(Accepted{Selection: selection, Work: work})
}

// ReviewAccepted notes the checks that have changed in a plan which git ignores.
// Where git sees the plan, `writes` guards it, and a change is the user's.
func ReviewAccepted(path string) (Accepted, error) {
	p, err := Read(path)
	if err != nil {
		return Accepted{}, err
	}
	accepted, remember, err := recall(p.Path)
	if err != nil {
		return accepted, err
	}
	if accepted.Work == nil {
		accepted.Work, err = p.Open(accepted.Selection)
		return accepted, err
	}
	accepted.Altered = accepted.alterations(p)
	if len(accepted.Altered) > 0 {
		if repo, openErr := git.Open("."); openErr != nil || repo.Ignores(p.Path) {
			err = remember(accepted)
		}
	}
	return accepted, err
}
