package plan

import (
	"cmp"
	"fmt"
	"slices"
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

// A TaskResult is how the work on one task ended.
type TaskResult struct {
	Key    string
	OK     bool
	Reason string
}

// Settle makes the plan agree with the results, and returns what is left. A
// task that was open when the plan was accepted is done only by a good result.
func (a Accepted) Settle(results []TaskResult) ([]Blocked, error) {
	left := []Blocked{}
	marks := map[string]bool{}
	byKey := map[string]TaskResult{}
	for _, result := range slices.Backward(results) {
		byKey[result.Key] = result
	}
	for _, t := range a.Work.Tasks {
		result := byKey[t.Key]
		marks[t.Key] = result.OK
		if !result.OK {
			left = append(left, Blocked{t.Key, t.ID, t.Title, t.Status, cmp.Or(result.Reason, "it was not tried")})
		}
	}
	for _, b := range a.Work.Blocked {
		marks[b.Key], left = false, append(left, b)
	}
	if err := a.correct(marks); err != nil {
		return nil, err
	}
	added, err := a.closeParents(marks)
	return append(left, added...), err
}

func (a Accepted) correct(done map[string]bool) error {
	p, err := Skim(a.Work.Path)
	if err != nil {
		return err
	}
	statuses := map[string]string{}
	for _, t := range p.Tasks {
		if want, known := done[t.Key]; known && want != t.Done {
			statuses[t.Key] = statusFor(want)
		}
	}
	return markAll(p.Path, statuses, true)
}

func statusFor(done bool) string {
	if done {
		return Completed
	}
	return Pending
}

// closeParents ticks the parents with nothing left below them. It returns the
// open tasks that the run never knew of.
func (a Accepted) closeParents(known map[string]bool) (added []Blocked, err error) {
	p, err := Skim(a.Work.Path)
	if err != nil {
		return nil, err
	}
	now, err := p.Open(a.Selection)
	if err != nil {
		return nil, err
	}
	statuses := map[string]string{}
	for _, key := range now.FinishedParents {
		statuses[key] = Completed
	}
	if err := markAll(p.Path, statuses, false); err != nil {
		return nil, err
	}
	for _, t := range now.Tasks {
		if _, seen := known[t.Key]; !seen {
			added = append(added, Blocked{t.Key, t.ID, t.Title, t.Status, "it was added or reopened during the run"})
		}
	}
	return added, nil
}

func (b Blocked) String() string { return fmt.Sprintf("%s %s: %s", b.Key, b.Title, b.Reason) }
