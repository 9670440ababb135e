package testreport

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/tools/testfile"
)

// chosenNames lists the tests in the chosen files, or none if a file shows none.
func (t *testRun) chosenNames() (names []string) {
	for _, file := range t.Only {
		tests := testfile.OutlineOf(file, project(t.Dir).read(file)).Tests
		if len(tests) == 0 || goMethodTest().MatchString(project(t.Dir).read(file)) {
			return nil
		}
		for _, test := range tests {
			names = append(names, test.Name)
		}
	}
	return names
}

var (
	// goMethodTest is one that runs under another test's name.
	goMethodTest  = lazy.Compile(`(?m)^func \([^)]*\) Test`)
	goAllPackages = lazy.Compile(` \./\.\.\.( |$)`)
)

func narrowGo(t *testRun) error {
	var packages []string
	for _, file := range t.Only {
		packages = append(packages, proc.Quote("./"+path.Dir(file)))
	}
	slices.Sort(packages)
	if !strings.Contains(t.command, " -C") { // the files are named from the top
		t.command = goAllPackages().ReplaceAllLiteralString(t.command, " "+strings.Join(slices.Compact(packages), " ")+" ")
	}
	if names := t.chosenNames(); names != nil {
		pattern := "-run=^(" + strings.Join(names, "|") + ")$"
		if !t.insert(goCall, strings.ReplaceAll(proc.Quote(pattern), "$", "$$")) {
			t.setenv("GOFLAGS", t.getenv("GOFLAGS")+" "+pattern)
		}
	}
	return nil
}

var plainCargoCall = lazy.Compile(`^cargo +(\+\S+ +)?test\b[^;&|<>]*$`)

func narrowCargo(t *testRun) error {
	if names := t.chosenNames(); names != nil && plainCargoCall().MatchString(t.command) {
		t.command += when(!slices.Contains(strings.Fields(t.command), "--"), " --") + " " + strings.Join(names, " ")
	}
	return nil
}

// hideOthers takes the other test files out of the copy while the tests run.
// That narrows any command, whatever paths and wrappers it has.
func hideOthers(t *testRun) error {
	others, helpers, err := t.testFiles()
	for needed := slices.Concat(t.Only, helpers); len(needed) > 0; needed = needed[1:] {
		text := project(t.Dir).read(needed[0])
		others = slices.DeleteFunc(others, func(file string) bool {
			mentioned := strings.Contains(text, testfile.Stem(file))
			if mentioned {
				needed = append(needed, file)
			}
			return mentioned
		})
	}
	for _, file := range others {
		file = filepath.Join(t.Dir, file)
		err = errors.Join(err, os.Rename(file, hiddenName(file)))
		t.hidden = append(t.hidden, file)
	}
	return err
}

func hiddenName(file string) string {
	return filepath.Join(filepath.Dir(file), "."+filepath.Base(file)+".hidden")
}

// testFiles returns those that were not chosen, and the helpers that may import one.
func (t *testRun) testFiles() (others, helpers []string, err error) {
	err = fs.WalkDir(os.DirFS(t.Dir), ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && file != "." && (testfile.IsGenerated(file+"/") || strings.HasPrefix(entry.Name(), ".") || project(t.Dir).has(file+"/pyvenv.cfg")):
			return fs.SkipDir
		case entry.IsDir(), slices.Contains(t.Only, file):
		case testfile.IsCollected(file):
			others = append(others, file)
		case testfile.RoleOf(file) != testfile.Code && slices.ContainsFunc(t.Only, func(chosen string) bool { return path.Ext(chosen) == path.Ext(file) }):
			helpers = append(helpers, file)
		}
		return nil
	})
	return others, helpers, err
}
