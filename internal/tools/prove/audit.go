package prove

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/tools/testfile"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// audit reads a file whose old form could not be run, and has every change in
// it declared but those to imports, names and layout, and new tests.
func (t *trial) audit(s *span, f *file) {
	const why = "cannot be run in its old form, and has changed"
	if f.side == testfile.Steering || !testfile.IsSource(f.path) {
		if (f.was || f.side == testfile.Steering) && !slices.Equal(substance(f.oldPart()), substance(f.newPart())) {
			t.demand(fileClaim(f, "is changed, and the base's tests do not load without that"))
		}
		return
	}
	claimed := false
	for _, unit := range f.oldOutline().Tests {
		was := place{f.path, unit}
		if now := s.follow(was); (now.Text == "" || now.Body() != was.Body()) && !t.ignores(testreport.Test{Path: []string{unit.Name}}) {
			t.demand(s.claimAt(was, why))
			claimed = true
		}
	}
	// A claim shows what changed around its test too.
	if !claimed && s.surroundingsChanged(f) {
		t.demand(fileClaim(f, why))
	}
}

// auditUnrun goes by the text when the base gave no results. Otherwise a test that hung there could be dropped unseen.
func (t *trial) auditUnrun(s *span) {
	for _, f := range s.judges(testfile.Tests) {
		if len(f.oldOutline().Tests) > 0 {
			t.audit(s, f)
		}
	}
}

// surroundingsChanged reports that the helpers and tables of a file may no longer mean the same.
func (s *span) surroundingsChanged(f *file) bool {
	if !f.was {
		return testfile.Patches(f.path, f.newPart())
	}
	old, now := f.oldOutline().Rest, f.newOutline().Rest
	var everywhere []string
	for _, other := range s.judges(testfile.Tests, testfile.Support) {
		if other == f || !other.was || !f.is {
			everywhere = append(everywhere, substance(other.newOutline().Rest)...)
		}
	}
	lost := lists.Filter(substance(old), func(line string) bool { return !slices.Contains(everywhere, line) && !frame().MatchString(line) })
	shadows := slices.ContainsFunc(lacking(testfile.Defines(now), testfile.Defines(old)), func(name string) bool { return testfile.Mentions(f.oldPart(), name) })
	borrows := slices.ContainsFunc(s.judges(testfile.Support), func(helper *file) bool {
		stem := testfile.Stem(helper.path)
		return !helper.was && testfile.Mentions(f.new, stem) && !testfile.Mentions(f.old, stem)
	})
	return len(lost) > 0 || shadows || borrows || f.beginsToPatch()
}

// testClaim is the claim for a test of the base.
func (s *span) testClaim(test testreport.Test, why string) claim {
	was := s.start.find(test)
	if was.Name == "" {
		was.Name, _, _ = strings.Cut(strings.Join(test.Path, " "), "[")
	}
	c := s.claimAt(was, why)
	if f := s.editedDocsOf(test); f != nil && was.Text == "" {
		c = examplesClaim(f)
		c.Name, c.message = was.Name, was.Name+inFile(f.path)+" "+why
	}
	c.test = test
	if was.Text == "" && s.heirs[test.ID()] == "" {
		c.Kind = job.Removed
	}
	return c
}

// claimAt shows a test then and now, with whatever else changed that it rests on.
func (s *span) claimAt(was place, why string) claim {
	now := s.follow(was)
	c := claim{
		TestChange: job.TestChange{Name: was.Name, File: was.file, Kind: job.Edited, Old: was.Text, New: now.Text},
		message:    was.Name + inFile(was.file) + " " + why, mend: "make it pass as it was",
	}
	switch {
	case was.Text != "" && now.Text == "":
		c.Kind = job.Removed
		return c
	case now.file != was.file && now.file != "":
		c.Kind = job.Moved
	}
	if own := s.file(cmp.Or(now.file, was.file)); own != nil {
		c.show("elsewhere in "+own.path, testfile.WithoutImports(s.start.outline(was.file).Rest), testfile.WithoutImports(own.newOutline().Rest))
	}
	s.showOthers(&c, now)
	return c
}

// showOthers adds what changed for a test in other files, so that nobody approves a change unseen.
func (s *span) showOthers(c *claim, now place) {
	others := lists.Filter(s.judges(), func(f *file) bool { return !s.taken[f] && f.path != c.File && f.path != now.file })
	unedited := c.Old == c.New
	for _, f := range others {
		if unedited && f.side != testfile.Tests {
			c.show(f.path, f.oldPart(), f.newPart())
			c.Kind, c.others = job.Settings, append(c.others, f.path)
		} else if f.altersHelperOf(now.Text) {
			c.show(f.path, f.oldOutline().Rest, f.newOutline().Rest)
		}
	}
	if c.Old == c.New { // any of them may have patched the code
		for _, f := range others {
			c.show(f.path, f.oldPart(), f.newPart())
		}
	}
}

// altersHelperOf reports a file that defines something which a test uses, and did more than grow.
func (f *file) altersHelperOf(test string) bool {
	old := f.oldOutline().Rest
	return testfile.IsSource(f.path) && losesALine(old, f.newOutline().Rest) &&
		slices.ContainsFunc(namesIn(f.path, old), func(name string) bool { return testfile.Mentions(test, name) })
}

// show adds the lines that differ between two texts.
func (c *claim) show(title, old, now string) {
	if lost, gained := difference(lines(old), lines(now)); lost+gained != "" {
		c.Old += caption(title) + lost + "\n"
		c.New += caption(title) + gained + "\n"
	}
}

func caption(title string) string { return "\n[" + title + "]\n" }

func fileClaim(f *file, why string) claim {
	c := claim{
		TestChange: job.TestChange{Name: f.path, File: f.path, Kind: job.Edited, Old: f.oldPart(), New: f.newPart()},
		message:    f.path + " " + why, mend: "put it back",
	}
	switch {
	case f.side == testfile.Steering:
		c.Kind = job.Settings
	case !f.is:
		c.Kind = job.Removed
	}
	return c
}

func inFile(file string) string {
	if file == "" {
		return ""
	}
	return " (" + file + ")"
}
