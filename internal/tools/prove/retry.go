package prove

import (
	"slices"

	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/tools/testreport"
)

const retries = 2

// settle tries the failures that matter again. Until they pass alone, their files
// go first, which is quick; but only a pass in the same experiment counts, since a
// test that another one breaks is not flaky.
func (t *trial) settle(r run, where *catalog, matters func(testreport.Test) bool) (run, error) {
	passedAlone := false
	tries := retries
	if r.remembered {
		tries = 1 // the proof that made it has tried it again
	}
	for range tries {
		suspects := lists.Filter(r.With(testreport.Failed), matters)
		if len(suspects) == 0 || r.TimedOut {
			break
		}
		whole := r.experiment
		whole.about = "what failed again"
		if !passedAlone {
			if stillFail, err := t.failAlone(whole, where, suspects); err != nil {
				return r, err
			} else if stillFail {
				continue
			}
			passedAlone = true
		}
		again, err := t.lab.repeat(whole)
		if err != nil {
			return r, err
		}
		if recovered := lists.Filter(suspects, again.HasPassed); len(recovered) > 0 {
			r = r.mendedBy(again, recovered)
			t.lab.keep(r)
		}
	}
	t.verdict.Flaky = append(t.verdict.Flaky, r.Flaky...)
	return r, nil
}

// failAlone reports that the suspects all fail when only their files are run.
func (t *trial) failAlone(e experiment, where *catalog, suspects []testreport.Test) (bool, error) {
	if e.only != nil {
		return false, nil
	}
	if e.only = where.filesWith(suspects); e.only == nil || slices.Contains(e.only, "") {
		return false, nil
	}
	quick, err := t.lab.repeat(e)
	return !slices.ContainsFunc(suspects, func(s testreport.Test) bool { return quick.Find(s.ID()).Status != testreport.Failed }), err
}

// mendedBy takes from a second run the tests that recovered, and the groups that their crash had cut short.
func (r run) mendedBy(again run, recovered []testreport.Test) run {
	r.Tests = slices.Clone(r.Tests)
	for _, test := range recovered {
		r.Put(again.Find(test.ID()))
		r.Flaky = append(r.Flaky, test.ID())
	}
	for _, test := range again.Tests {
		if r.Find(test.ID()).Status == "" && r.IsBroken(test.Group) {
			r.Put(test)
		}
	}
	r.Broken = lists.Filter(r.Broken, again.IsBroken)
	if len(r.Broken)+len(r.With(testreport.Failed)) == 0 {
		r.Exit = 0
	}
	return r
}
