package prove

import (
	"path"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/tools/testfile"
	"github.com/ralph/ralph/internal/tools/testreport"
)

func (t *trial) checkOldTests() error { return t.holdToOldTests(t.work) }

// holdToOldTests runs the tests and settings of a span's start on the head's code.
func (t *trial) holdToOldTests(s *span) error {
	if s.before.empty() {
		t.auditUnrun(s)
		return nil
	}
	for _, f := range s.judges(testfile.Support, testfile.Steering) {
		if c := fileClaim(f, ""); t.declares(c) {
			s.taken[f] = true
			t.demand(c)
		}
	}
	mixed, err := t.runOldTests(s)
	if err != nil {
		return err
	}
	mixed, err = t.settle(mixed, s.start, func(test testreport.Test) bool {
		return s.before.HasPassed(test) && !t.ignores(test) && !t.declares(s.testClaim(test, ""))
	})
	if err != nil {
		return err
	}
	if t.judgeOldTests(s, mixed); t.refused() {
		t.quote(mixed)
	}
	return nil
}

// runOldTests takes the head's version of what no longer loads, as little as
// will do, and has the edits in that declared.
func (t *trial) runOldTests(s *span) (run, error) {
	if stands, err := t.headStandsForOldTests(s); err != nil || stands {
		return t.after, err
	}
	for {
		kept := lists.Filter(s.judges(), func(f *file) bool { return !s.taken[f] })
		tree, err := s.withOld(kept)
		if err != nil {
			return run{}, err
		}
		mixed, err := t.lab.run(experiment{about: "the base's tests on the head's code", tree: tree, suite: s.before.suite})
		stuck := t.stuckIn(mixed)
		if err != nil || len(stuck) == 0 {
			return mixed, err
		}
		if len(kept) == 0 {
			return t.after, nil // the command itself has changed
		}
		next := s.nextToTake(kept, stuck)
		for _, f := range next {
			s.taken[f] = true
		}
		for _, f := range next {
			t.audit(s, f)
		}
	}
}

// headStandsForOldTests spares a second run of the suite where tests were only
// added. A new file could hide a mistake from the old tests by patching the code,
// but it must hide it from them all: so those nearest to the change run without it.
// The proof of a run's whole work spares nothing.
func (t *trial) headStandsForOldTests(s *span) (bool, error) {
	switch added := s.judges(); {
	case s.before.suite != t.after.suite || slices.ContainsFunc(added, (*file).touchesOldTests):
		return false, nil
	case len(added) == 0:
		return true, nil
	case t.Whole:
		return false, nil
	}
	only, err := s.nearTests()
	if err != nil {
		return false, err
	}
	only = append(only, s.start.filesWith(lists.Filter(s.before.With(testreport.Failed), t.after.HasPassed))...)
	if len(only) == 0 || slices.Contains(only, "") {
		return len(only) == 0, nil
	}
	tree, err := s.withOld(s.judges())
	if err != nil {
		return false, err
	}
	slices.Sort(only)
	near, err := t.lab.run(experiment{about: "the nearest old tests without the new ones", tree: tree, suite: s.before.suite, only: slices.Compact(only)})
	differs := func(test testreport.Test) bool { return test.Status != t.after.Find(test.ID()).Status }
	return !near.empty() && len(t.stuckIn(near)) == 0 && !slices.ContainsFunc(near.Tests, differs), err
}

// touchesOldTests is false only for a file of new tests that is not seen to patch the code.
func (f *file) touchesOldTests() bool {
	isNew := f.side == testfile.Tests && f.oldPart() == "" && (!f.was || f.shared())
	return !isNew || f.beginsToPatch()
}

func (f *file) beginsToPatch() bool {
	return testfile.Patches(f.path, f.newPart()) && !testfile.Patches(f.path, f.oldPart())
}

// stuckIn lists the groups that do not load in a run, though the head's do.
func (t *trial) stuckIn(r run) []string {
	if r.empty() && !r.TimedOut {
		return []string{testreport.Everything}
	}
	return lists.Filter(r.Broken, func(group string) bool { return !t.after.IsBroken(group) })
}

// nextToTake goes from the likeliest cause of a group's not loading to the least.
func (s *span) nextToTake(kept []*file, stuck []string) []*file {
	everything := slices.Contains(stuck, testreport.Everything)
	for _, suspect := range []func(*file) bool{
		func(f *file) bool {
			return f.side != testfile.Steering && (f.was || path.Ext(f.path) == ".go") && slices.ContainsFunc(stuck, func(group string) bool {
				return group != testreport.Everything && (s.start.inGroup(f.path, group) || s.end.inGroup(f.path, group))
			})
		},
		func(f *file) bool { return everything && f.was && path.Base(f.path) == "conftest.py" },
		func(f *file) bool { return everything && f.side == testfile.Tests && isCompiled(f.path) },
		func(f *file) bool { return f.side == testfile.Support && testfile.IsSource(f.path) },
		func(f *file) bool { return f.side == testfile.Steering },
	} {
		if found := lists.Filter(kept, suspect); len(found) > 0 {
			return found
		}
	}
	return kept
}

// isCompiled reports a language in which one test file can stop them all.
func isCompiled(file string) bool {
	return slices.Contains(strings.Fields(".go .rs .java .kt .scala .cs .swift .c .cc .cpp"), path.Ext(file))
}

func (t *trial) judgeOldTests(s *span, mixed run) {
	if mixed.TimedOut {
		t.refuse(Problem{Kind: NoResults, Message: "the base's tests run out of time on the head's code", Cure: "end what hangs, or raise proof.timeout"})
		return
	}
	inMixed := s.heirsIn(mixed)
	for _, old := range s.before.Tests {
		if !t.ignores(old) {
			t.judgeOldTest(s, old, mixed, mixed.Find(inMixed[old.ID()]).Status)
		}
	}
	// These did not load at the base, so that nothing is known of them.
	for _, test := range mixed.Tests {
		if s.before.Find(test.ID()).Status != "" || !s.before.IsBroken(test.Group) || t.ignores(test) {
			continue
		}
		switch {
		case test.Status == testreport.Failed && t.after.Find(test.ID()).Status != testreport.Failed:
			t.demand(s.testClaim(test, "fails in its old form"))
		case test.Status == testreport.Passed && s.wasWritten(test):
			s.mended = append(s.mended, witness{test, s.end.find(test).file, false})
		}
	}
}

// judgeOldTest looks at how a test ended at the base, in its old form on the new code, and at the head.
func (t *trial) judgeOldTest(s *span, old testreport.Test, mixed run, oldForm testreport.TestStatus) {
	heir := t.after.Find(s.heirs[old.ID()])
	switch {
	case old.Status == testreport.Skipped, heir.Status == testreport.Failed:
	case oldForm == testreport.Passed && heir.Status != testreport.Passed:
		t.verdict.Vanished = append(t.verdict.Vanished, old.ID())
	case oldForm == testreport.Passed && old.Status == testreport.Failed && (s.wasWritten(heir) || s.end.find(heir).file == ""):
		s.mended = append(s.mended, witness{heir, s.end.find(heir).file, old.Asserted})
	case oldForm == testreport.Passed:
	case oldForm == "" && s.excusesAbsence(old, heir, mixed):
		if heir.Status == "" {
			t.verdict.Vanished = append(t.verdict.Vanished, old.ID())
		}
	case old.Status == testreport.Failed && heir.Status != testreport.Passed:
		t.demand(s.testClaim(old, "failed at the base, and no longer runs"))
	case oldForm == testreport.Failed:
		t.demand(s.testClaim(old, "fails in its old form"))
	default:
		t.demand(s.testClaim(old, "passed at the base, and does not run on the new code"))
	}
}

// excusesAbsence knows why a test's old form may rightly not have run: it moved
// with its code, or its name is made from something that may change.
func (s *span) excusesAbsence(old, heir testreport.Test, mixed run) bool {
	was := s.start.find(old)
	if was.Text == "" {
		// An example in a doc comment is in no test file.
		inCode := mixed.passes() && !slices.ContainsFunc(s.start.testFiles, func(file string) bool { return s.start.inGroup(file, old.Group) })
		groupRan := slices.ContainsFunc(mixed.Tests, func(test testreport.Test) bool { return test.Group == old.Group })
		return old.Status == testreport.Passed && (inCode || groupRan || heir.Status == testreport.Passed)
	}
	if heir.Status == testreport.Passed && s.follow(was).Body() == was.Body() {
		return true
	}
	return caseOf(old, was.Name) != "" && old.Status == testreport.Passed && slices.ContainsFunc(mixed.Tests, func(test testreport.Test) bool {
		return test.Group == old.Group && test.Status == testreport.Passed && test.Answers(was.Name)
	})
}
