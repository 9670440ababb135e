package prove

import (
	"path"
	"slices"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/tools/testfile"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// newTests lists the head's tests that the base lacks under any name.
func (t *trial) newTests() []testreport.Test {
	ancestors := t.work.ancestors()
	return lists.Filter(t.after.Tests, func(test testreport.Test) bool {
		_, known := ancestors[test.ID()]
		return !known && (!t.work.before.IsBroken(test.Group) || !t.work.wasWritten(test))
	})
}

// freshTests lists those that pass, and are new, edited or declared.
func (t *trial) freshTests() []testreport.Test {
	fresh := t.newTests()
	touched := func(file string) bool { return t.work.file(file) != nil }
	for id, old := range t.work.ancestors() {
		test := t.after.Find(id)
		if len(t.verdict.TestChanges) == 0 && !slices.ContainsFunc(t.work.end.filesOf(test.Group), touched) {
			continue // to find every test is to read every file
		}
		now := t.work.end.find(test)
		declared := slices.ContainsFunc(t.verdict.TestChanges, func(c job.TestChange) bool { return c.File == now.file && c.Name == now.Name })
		if declared || touched(now.file) && now.Body() != t.work.start.find(old).Body() {
			fresh = append(fresh, test)
		}
	}
	slices.SortFunc(fresh, testreport.ByID)
	return lists.Filter(fresh, t.after.HasPassed)
}

// checkNewTestsRun refuses a change whose new tests are all skipped, or never run.
func (t *trial) checkNewTestsRun() error {
	v := &t.verdict
	for _, test := range t.after.With(testreport.Skipped) {
		v.Skipped = append(v.Skipped, test.ID())
	}
	idle := t.unrun()
	for _, p := range idle {
		v.Skipped = append(v.Skipped, p.file+"::"+p.Name)
	}
	added := innermost(t.newTests())
	for _, test := range added {
		v.NewTests = append(v.NewTests, test.ID())
		if p := t.work.end.find(test); p.Name != "" {
			idle = append(idle, p)
		} else {
			idle = append(idle, place{p.file, testfile.Unit{Name: test.ID()}})
		}
	}
	if slices.ContainsFunc(added, func(test testreport.Test) bool { return test.Status != testreport.Skipped }) {
		return nil
	}
	first := len(v.Problems)
	for _, p := range idle {
		t.demand(claim{
			TestChange: job.TestChange{Name: p.Name, File: p.file, Kind: job.Edited, New: p.Text},
			message:    "no new test runs: " + p.Name + inFile(p.file) + " is skipped, or left out by the runner", mend: "let it run",
		})
	}
	t.reclassify(first, AllSkipped)
	return nil
}

// reclassify gives the undeclared problems from an index on a more telling kind.
func (t *trial) reclassify(first int, kind ProblemKind) {
	for i, p := range t.verdict.Problems[first:] {
		if p.Kind == Undeclared {
			t.verdict.Problems[first+i].Kind = kind
		}
	}
}

// unrun lists the tests that the change wrote and that have no result, in the languages of those that have.
func (t *trial) unrun() (idle []place) {
	old := map[string]bool{}
	for _, f := range t.work.judges(testfile.Tests) {
		for _, unit := range f.oldOutline().Tests {
			old[unit.Name], old[unit.Body()] = true, true
		}
	}
	for _, f := range lists.Filter(t.work.judges(testfile.Tests), t.runnerReads) {
		for _, unit := range f.newOutline().Tests {
			ran := func(test testreport.Test) bool { return test.Answers(unit.Name) }
			if !old[unit.Name] && !old[unit.Body()] && !slices.ContainsFunc(t.after.Tests, ran) {
				idle = append(idle, place{f.path, unit})
			}
		}
	}
	return idle
}

func (t *trial) runnerReads(f *file) bool {
	return len(t.after.Tests) > 0 && path.Ext(t.work.end.find(t.after.Tests[0]).file) == path.Ext(f.path)
}

// checkAlone runs each file's new tests without the other test files.
func (t *trial) checkAlone() error {
	added := lists.Filter(t.newTests(), t.after.HasPassed)
	changed := lists.Filter(t.work.judges(testfile.Tests), func(f *file) bool { return f.is })
	for _, f := range changed {
		others := lists.Filter(changed, func(other *file) bool { return other != f })
		own := lists.Filter(added, func(test testreport.Test) bool { return t.work.end.find(test).file == f.path })
		if len(own) == 0 || len(t.work.end.testFiles) == 1 || f.oldPart() != "" && len(others) == 0 {
			continue
		}
		if err := t.holdAlone(f, own, others); err != nil {
			return err
		}
	}
	return nil
}

// runAlone takes out the other new files, and undoes open patches in old ones, since a Go
// package would compile them in. It puts back as many as the file needs to load.
func (t *trial) runAlone(f *file, others []*file) (alone run, err error) {
	suspects := lists.Filter(others, func(other *file) bool {
		return other.beginsToPatch() || !other.was && !testfile.Mentions(f.new, testfile.Stem(other.path))
	})
	for _, undone := range slices.CompactFunc([][]*file{suspects, lists.Filter(others, (*file).beginsToPatch), nil}, slices.Equal) {
		e := experiment{about: f.path + " alone", suite: t.after.suite, only: []string{f.path}}
		if e.tree, err = t.work.withOld(undone); err == nil {
			alone, err = t.lab.run(e)
		}
		if err != nil || len(t.stuckIn(alone)) == 0 {
			break
		}
	}
	return alone, err
}

func (t *trial) holdAlone(f *file, own []testreport.Test, others []*file) error {
	alone, err := t.runAlone(f, others)
	if err == nil {
		alone, err = t.settle(alone, t.work.end, among(own))
	}
	// A command that names its files cannot be narrowed, which is no fault of the test's.
	failing := lists.Filter(own, func(test testreport.Test) bool {
		return alone.Find(test.ID()).Status == testreport.Failed || slices.Contains(alone.Broken, test.Group)
	})
	if err != nil || len(failing) == 0 {
		return err
	}
	c, first := fileClaim(f, "passes only beside other test files: alone, "+failing[0].ID()+" fails"), len(t.verdict.Problems)
	c.mend = "make it pass alone, on the code as it is"
	t.demand(c)
	if t.reclassify(first, FailsAlone); t.refused() {
		t.quote(alone)
	}
	return nil
}

func among(tests []testreport.Test) func(testreport.Test) bool {
	ids := map[string]bool{}
	for _, test := range tests {
		ids[test.ID()] = true
	}
	return func(test testreport.Test) bool { return ids[test.ID()] }
}

// checkNewSettings runs the fresh tests under the base's settings. They may need
// a new fixture, and fail to start without it. They may not need it to be right.
func (t *trial) checkNewSettings() error {
	changed := lists.Filter(t.work.judges(testfile.Steering), func(f *file) bool { return !t.work.taken[f] })
	fresh := t.freshTests()
	if len(changed) == 0 || len(fresh) == 0 {
		return nil
	}
	tree, err := t.work.withOld(changed)
	if err != nil {
		return err
	}
	only := lists.Filter(t.work.end.filesWith(fresh), func(file string) bool { return file != "" })
	plain, err := t.lab.run(experiment{about: "the new tests under the base's settings", tree: tree, suite: t.after.suite, only: only})
	if isFresh := among(fresh); err == nil {
		plain, err = t.settle(plain, t.work.end, func(test testreport.Test) bool { return test.Asserted && isFresh(test) })
	}
	needy := lists.Filter(fresh, func(test testreport.Test) bool { return !plain.HasPassed(test) })
	if err != nil || len(needy) == 0 {
		return err
	}
	if wrong := lists.Filter(needy, func(test testreport.Test) bool { return plain.Find(test.ID()).Asserted }); len(wrong) > 0 {
		needy = wrong
	} else {
		changed = lists.Filter(changed, t.forges)
	}
	for _, f := range changed {
		t.demand(fileClaim(f, "is changed, and "+needy[0].ID()+" passes only because of that"))
	}
	if t.refused() {
		t.quote(plain)
	}
	return nil
}

// forges reports settings that have begun to replace code or results. A project's first may have aliases.
func (t *trial) forges(f *file) bool {
	_, gained := difference(lines(f.oldPart()), lines(f.newPart()))
	return f.beginsToPatch() || !t.work.before.empty() && testfile.Redirects(gained)
}
