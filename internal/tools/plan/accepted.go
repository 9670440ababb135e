package plan

import (
	"slices"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
)

// Accepted is a plan as a run took it on.
type Accepted struct {
	Selection Selection
	Work      *Work
	// Altered holds, by key, each check that changed while the run had the plan.
	Altered map[string]Alteration
}

// An Alteration is a task's check as it was accepted, and as it was found later.
type Alteration struct {
	Was      string
	Runnable bool
	Found    string
}

const (
	plansLedger = "plans"
	// openingsLedger repeats the little of plansLedger that is needed at every turn.
	openingsLedger = "plan-openings"
)

// An opening is an [Accepted] without its tasks.
type opening struct {
	Selection Selection
	Work      struct{ Path string }
}

// openings lists each time that a run has opened a plan, oldest first.
func openings(run job.Context) ([]job.LedgerRecord[opening], error) {
	records, err := job.OpenLedger[opening](run, openingsLedger).Records()
	if err != nil || len(records) > 0 {
		return records, err
	}
	// A run that an earlier version began has only the whole records.
	return job.OpenLedger[opening](run, plansLedger).Records()
}

// LastSelection returns the range with which the run last opened the plan at
// path. Outside a run nothing is remembered.
func LastSelection(path string) (last Selection, _ error) {
	run, err := job.FromEnv()
	if err != nil || run == nil {
		return last, err
	}
	records, err := openings(*run)
	for _, record := range records {
		if record.Entry.Work.Path == path {
			last = record.Entry.Selection
		}
	}
	return last, err
}

// TasksHaveContext reports that a run has opened a file, named as from dir, as a plan whose tasks each have their context.
func TasksHaveContext(run job.Context, dir, file string) bool {
	// A ledger that cannot be read stops the turn where its terms are held.
	records, _ := openings(run)
	return slices.ContainsFunc(records, func(record job.LedgerRecord[opening]) bool {
		return record.Entry.Selection.Context && files.From(dir, record.Entry.Work.Path) == files.From(dir, file)
	})
}

// recall returns the plan as it was last accepted, and a function that stores a
// later version. Outside a run that function does nothing.
func recall(path string) (last Accepted, remember func(Accepted) error, err error) {
	run, err := job.FromEnv()
	if err != nil || run == nil {
		return last, func(Accepted) error { return nil }, err
	}
	ledger := job.OpenLedger[Accepted](*run, plansLedger)
	remember = func(a Accepted) error {
		brief := opening{Selection: a.Selection}
		brief.Work.Path = a.Work.Path
		if err := ledger.Add(a); err != nil {
			return err
		}
		return job.OpenLedger[opening](*run, openingsLedger).Add(brief)
	}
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

// uphold puts back the accepted Verify of each task in w whose Verify has been
// altered in the plan since.
func (a Accepted) uphold(w *Work) {
	for i, t := range w.Tasks {
		if change, altered := a.Altered[t.Key]; altered && change.Found == t.Verify {
			w.Tasks[i].Verify, w.Tasks[i].VerifyRunnable = change.Was, change.Runnable
			w.Warnings = append(w.Warnings, t.Key+": its Verify changed during the run, so the one accepted earlier is used")
		}
	}
}

// alterations finds the checks of p that are not those accepted.
func (a Accepted) alterations(p *Plan) map[string]Alteration {
	altered := map[string]Alteration{}
	for _, t := range a.Work.Tasks {
		if now, err := p.find(t.Key); err == nil && now.Verify != t.Verify {
			altered[t.Key] = Alteration{t.Verify, t.VerifyRunnable, now.Verify}
		}
	}
	return altered
}
