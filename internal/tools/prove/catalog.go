package prove

import (
	"path"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/tools/testfile"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// A catalog reads the files of one tree, each once, and finds the text of its tests.
type catalog struct {
	repo *git.Repo
	tree string
	// paths is sorted.
	paths     []string
	testFiles []string
	texts     map[string]string
	outlines  map[string]testfile.Outline
	groups    map[string][]string
}

func (t *trial) newCatalog(tree string) (*catalog, error) {
	paths, err := t.Repo.ChangedPaths("", tree)
	c := &catalog{
		repo: t.Repo, tree: tree, paths: testfile.Below(t.Repo.Prefix, paths),
		texts: map[string]string{}, outlines: map[string]testfile.Outline{}, groups: map[string][]string{},
	}
	slices.Sort(c.paths)
	c.testFiles = lists.Filter(lists.Filter(c.paths, testfile.IsSource), func(file string) bool {
		side := testfile.SideOf(file)
		return side == testfile.Tests || side == testfile.Support
	})
	return c, err
}

func (c *catalog) has(file string) bool {
	_, found := slices.BinarySearch(c.paths, file)
	return found
}

// text is "" for a file that is not there, or is a submodule.
func (c *catalog) text(file string) string {
	text, known := c.texts[file]
	if !known && c.has(file) {
		raw, _ := c.repo.FileAt(c.tree, file)
		text = files.Comparable(raw)
		c.texts[file] = text
	}
	return text
}

func (c *catalog) outline(file string) testfile.Outline {
	if _, known := c.outlines[file]; !known {
		c.outlines[file] = outline(file, c.text(file))
	}
	return c.outlines[file]
}

// steering joins the runner's settings at the top of the project.
func (c *catalog) steering() (text string) {
	for _, file := range c.paths {
		if !strings.Contains(file, "/") && testfile.SideOf(file) == testfile.Steering {
			text += testfile.TestPart(file, c.text(file))
		}
	}
	return text
}

func (c *catalog) hasTests() bool {
	return slices.ContainsFunc(c.testFiles, func(file string) bool { return testfile.IsCollected(file) || len(c.outline(file).Tests) > 0 })
}

// A place is where a test is written. Either field may be unknown.
type place struct {
	file string
	testfile.Unit
}

func (c *catalog) find(test testreport.Test) place {
	files := c.filesOf(test.Group)
	inRust := len(files) > 0 && path.Ext(files[0]) == ".rs"
	for _, file := range files {
		if inRust && !inModule(file, test) {
			continue
		}
		if unit, found := unitOf(c.outline(file), test); found {
			return place{file, unit}
		}
	}
	if len(files) == 1 {
		return place{file: files[0]}
	}
	return place{}
}

// unitOf prefers the innermost name: a block may be called what another test is.
func unitOf(o testfile.Outline, test testreport.Test) (testfile.Unit, bool) {
	for _, part := range slices.Backward(test.Path) {
		bare, _, _ := strings.Cut(part, "[")
		for _, name := range []string{part, strings.TrimSuffix(bare, "()")} {
			if text := o.Named(name); text != "" {
				return testfile.Unit{Name: name, Text: text}, true
			}
		}
	}
	return testfile.Unit{}, false
}

// inModule tells apart the Rust files whose tests share a name.
func inModule(file string, test testreport.Test) bool {
	stem := testfile.Stem(file)
	if stem == "mod" {
		stem = path.Base(path.Dir(file))
	}
	_, root, _ := strings.Cut(test.Group, " ")
	return slices.Contains(test.Path, stem) || strings.HasSuffix(file, root) && len(test.Path) <= 2
}

// filesOf lists the files that a runner's group may stand for. Of a group that
// it cannot place, any may.
func (c *catalog) filesOf(group string) []string {
	if _, known := c.groups[group]; !known {
		if c.groups[group] = lists.Filter(c.testFiles, func(file string) bool { return c.inGroup(file, group) }); len(c.groups[group]) == 0 {
			c.groups[group] = lists.Filter(c.testFiles, func(file string) bool { return !namedByRunners().MatchString(file) })
		}
	}
	return c.groups[group]
}

var (
	namedByRunners = lazy.Compile(`\.(go|rs)$`)
	goModule       = lazy.Compile(`(?m)^module\s+"?([^\s"]+)`)
)

// inGroup knows a group that is a file, a Go package, a Rust target or a dotted class.
func (c *catalog) inGroup(file, group string) bool {
	switch path.Ext(file) {
	case ".go":
		if module := goModule().FindStringSubmatch(c.text("go.mod")); module != nil && strings.HasPrefix(group+"/", module[1]+"/") {
			return group == path.Join(module[1], path.Dir(file))
		}
		return strings.HasSuffix(group, "/"+path.Dir(file))
	case ".rs":
		_, root, _ := strings.Cut(group, " ")
		return strings.HasSuffix(root, ".rs") && strings.Contains("/"+file, "/"+path.Dir(root)+"/")
	}
	dotted := "." + strings.ReplaceAll(strings.TrimSuffix(file, path.Ext(file)), "/", ".")
	for class := "." + group; class != ""; class = class[:strings.LastIndexByte(class, '.')] {
		if strings.HasSuffix(dotted, class) || strings.HasSuffix(class, dotted) {
			return true
		}
	}
	return file == group
}

// filesWith lists the files of some tests, with "" for any that it cannot find.
func (c *catalog) filesWith(tests []testreport.Test) (files []string) {
	for _, test := range tests {
		files = append(files, c.find(test).file)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// testFolder is the one with the most test files.
func (c *catalog) testFolder() string {
	best, count := ".", map[string]int{}
	for _, file := range lists.Filter(c.testFiles, testfile.IsCollected) {
		if count[path.Dir(file)]++; count[path.Dir(file)] > count[best] {
			best = path.Dir(file)
		}
	}
	return best
}
