package prove

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/tools/testfile"
)

// findTestData knows expected answers that lie among the code by who reads them:
// the base's tests name the file or its folder, and the base's code does not.
// In a change to no code, such a file is itself what the tests are about.
func (s *span) findTestData() error {
	isCode := func(f *file) bool { return testfile.IsSource(f.path) }
	candidates := lists.Filter(s.files, func(f *file) bool { return f.side == testfile.Product && f.was && !isCode(f) })
	if len(candidates) == 0 || !slices.ContainsFunc(s.product(), isCode) {
		return nil
	}
	names := map[*file][]string{}
	var all []string
	for _, f := range candidates {
		names[f] = s.start.namesOfData(f.path)
		all = append(all, names[f]...)
	}
	mentions, err := s.repo.Mentions(s.from, all)
	for _, f := range candidates {
		var byTests, byCode bool
		for _, name := range names[f] {
			for reader := range mentions[name] {
				inTests, inCode := s.start.namesPath(reader, name)
				byTests, byCode = byTests || inTests, byCode || inCode
			}
		}
		if byTests && !byCode {
			f.side = testfile.Support
		}
	}
	return err
}

// namesOfData returns a file's name, and those of the folders above it that hold no code.
func (c *catalog) namesOfData(file string) []string {
	names := []string{path.Base(file)}
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if slices.ContainsFunc(c.paths, func(other string) bool { return strings.HasPrefix(other, dir+"/") && testfile.IsSource(other) }) {
			break
		}
		names = append(names, path.Base(dir))
	}
	return names
}

// namesPath reports whether the tests in a file, and its code, have a name as a part of a path.
func (c *catalog) namesPath(file, name string) (inTests, inCode bool) {
	if !testfile.IsSource(file) && !testfile.IsShared(file) {
		return false, false
	}
	inPath := regexp.MustCompile(`(?m)(["'/` + "`" + `]|embed .*)` + testfile.Pattern(name) + `(["'/` + "`" + `]|$)|\b` + testfile.Pattern(name) + `/`)
	count := func(text string) int {
		if path.Ext(name) != "" {
			return strings.Count(text, name)
		}
		return len(inPath.FindAllString(text, -1))
	}
	all, tests := count(c.text(file)), 0
	if testfile.SideOf(file) != testfile.Product {
		tests = count(testfile.TestPart(file, c.text(file)))
	}
	return tests > 0, all > tests
}
