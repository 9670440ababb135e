package prove

import (
	"path"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/source"
	"github.com/ralph/ralph/internal/tools/testfile"
)

// A span is a change from one tree to another.
type span struct {
	repo     *git.Repo
	from, to string
	files    []*file
	// start and end are those trees, for finding a test's file.
	start, end *catalog
	// before is how the tests of the first ended.
	before run
	// heirs maps a test of before to what it has become, by ID.
	heirs map[string]string
	// taken holds the test files and settings that could not be kept in their old form.
	taken map[*file]bool
	// mended lists the tests that failed before, and now pass as they were.
	mended []witness
}

// A file is one that differs between the two trees.
type file struct {
	path     string
	side     testfile.Side
	old, new string
	// was and is say whether each tree has it.
	was, is bool
}

func (t *trial) newSpan(from, to string) (*span, error) {
	s := &span{repo: t.Repo, from: from, to: to, taken: map[*file]bool{}}
	excluded, err := t.Repo.Globs(t.Exclude)
	if err != nil {
		return nil, err
	}
	if s.start, err = t.newCatalog(from); err != nil {
		return nil, err
	}
	if s.end, err = t.newCatalog(to); err != nil {
		return nil, err
	}
	paths, err := t.Repo.ChangedPaths(from, to)
	if err != nil {
		return nil, err
	}
	for _, name := range testfile.Below(t.Repo.Prefix, slices.DeleteFunc(paths, excluded.Match)) {
		s.files = append(s.files, &file{
			path: name, side: t.sideOf(name, s.start),
			old: s.start.text(name), new: s.end.text(name), was: s.start.has(name), is: s.end.has(name),
		})
	}
	return s, s.findTestData()
}

// sideOf also knows the scripts that the test command or the runner's settings name.
func (t *trial) sideOf(name string, base *catalog) testfile.Side {
	side := testfile.SideOf(name)
	if side == testfile.Tests || side == testfile.Steering {
		return side
	}
	stem, command := strings.ToLower(testfile.Stem(name)), t.wishedSuite(t.rules.Proof).Command
	isScript := path.Ext(name) == ".sh" && testfile.Mentions(command, name)
	if isScript || (strings.Contains(stem, "test") || strings.Contains(stem, "setup")) && strings.Contains(command+base.steering(), name) {
		return testfile.Steering
	}
	return side
}

func (s *span) file(path string) *file {
	if at := slices.IndexFunc(s.files, func(f *file) bool { return f.path == path }); at >= 0 {
		return s.files[at]
	}
	return nil
}

// judges lists the files whose tests, helpers or settings have changed: on the given sides, or else on any.
func (s *span) judges(sides ...testfile.Side) []*file {
	return lists.Filter(s.files, func(f *file) bool {
		return f.side != testfile.Product && (len(sides) == 0 || slices.Contains(sides, f.side)) && (!f.shared() || f.oldPart() != f.newPart())
	})
}

// product lists the files in which the code or its dependencies have changed.
func (s *span) product() []*file {
	return lists.Filter(s.files, func(f *file) bool {
		if f.shared() {
			return !slices.Equal(lines(testfile.Splice(f.path, f.old, "")), lines(testfile.Splice(f.path, f.new, "")))
		}
		return f.side == testfile.Product
	})
}

func (f *file) shared() bool    { return testfile.IsShared(f.path) }
func (f *file) oldPart() string { return testfile.TestPart(f.path, f.old) }
func (f *file) newPart() string { return testfile.TestPart(f.path, f.new) }

func (f *file) oldOutline() testfile.Outline { return outline(f.path, f.old) }
func (f *file) newOutline() testfile.Outline { return outline(f.path, f.new) }

func outline(file, text string) testfile.Outline {
	text = testfile.TestPart(file, text)
	if !testfile.IsSource(file) {
		return testfile.Outline{Rest: text}
	}
	return testfile.OutlineOf(file, text)
}

// withOld returns the head, with what these files did for the tests at the base.
func (s *span) withOld(reverted []*file) (string, error) {
	var grafts []git.Graft
	for _, f := range reverted {
		switch {
		case f.shared() && f.is:
			grafts = append(grafts, git.Graft{Path: f.path, Text: []byte(testfile.Splice(f.path, f.new, f.old))})
		case !f.shared() || f.side == testfile.Steering:
			grafts = append(grafts, git.Graft{Path: f.path, From: s.from})
		}
	}
	return s.repo.Graft(s.to, grafts...)
}

// withNewTests returns the base's code, with the head's tests, settings and dependencies.
func (s *span) withNewTests() (string, error) {
	var grafts []git.Graft
	for _, f := range s.files {
		switch {
		case f.side == testfile.Product:
		case !f.shared() || f.side == testfile.Steering:
			grafts = append(grafts, git.Graft{Path: f.path, From: s.to})
		case f.was && f.is:
			grafts = append(grafts, git.Graft{Path: f.path, Text: []byte(testfile.Splice(f.path, f.old, f.new))})
		}
	}
	return s.repo.Graft(s.from, grafts...)
}

func pathsOf(list []*file) (paths []string) {
	for _, f := range list {
		paths = append(paths, f.path)
	}
	return paths
}

// code lists the changes to the product.
func (s *span) code() (changes []source.Change) {
	for _, f := range s.product() {
		changes = append(changes, source.Change{File: f.path, Old: f.old, New: f.new})
	}
	return changes
}
