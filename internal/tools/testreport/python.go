package testreport

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/store/workcopy"
	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/lazy"
)

func preparePython(t *testRun) {
	t.setenv("PYTHONDONTWRITEBYTECODE", "1")
	t.setenv("COVERAGE_FILE", filepath.Join(t.scratch, "coverage"))
	borrowPoetryEnv(t)
	if t.Copy {
		// An editable install would otherwise import from the original tree.
		paths := append([]string{t.Dir, filepath.Join(t.Dir, "src")}, filepath.SplitList(t.getenv("PYTHONPATH"))...)
		t.setenv("PYTHONPATH", strings.Join(paths, string(os.PathListSeparator)))
	}
}

// borrowPoetryEnv is for a copy. Poetry names an environment after the
// project's path, and would make the copy an empty one.
func borrowPoetryEnv(t *testRun) {
	origin := workcopy.Origin(t.Dir)
	if origin == t.Dir || !strings.Contains(t.command, "poetry run") || t.getenv("VIRTUAL_ENV") != "" || project(t.Dir).has(".venv") {
		return
	}
	if env, ok := project(origin).ask("poetry", "env", "info", "--path"); ok {
		t.setenv("VIRTUAL_ENV", env)
	}
}

var pytestCall = lazy.Compile(`\bpytest\b`)

func preparePytest(t *testRun) error {
	preparePython(t)
	t.setenv("PYTEST_ADDOPTS", strings.Join([]string{
		t.getenv("PYTEST_ADDOPTS"), "--continue-on-collection-errors --maxfail=0",
		proc.Quote("--junitxml=" + t.reportPath()), "-o", proc.Quote("cache_dir=" + filepath.Join(t.scratch, "cache")),
	}, " "))
	return nil
}

func readPytest(t *testRun) (Results, error) {
	results, err := parseJUnit(t.report())
	if len(results.Tests) == 0 && strings.Contains(t.output, "Error while loading conftest") {
		results.Broken = []string{Everything}
	}
	return results, err
}

var (
	unittestCall = lazy.Compile(`-m +unittest\b( +discover\b)?`)
	// A docstring, or a subtest, puts the result on a later line.
	unittestName   = lazy.Compile(`^\s*(\S+) \(([\w.]+)\)`)
	unittestResult = lazy.Compile(`(?:^|\.\.\. )(ok$|FAIL$|ERROR$|skipped |expected failure|unexpected success)`)
)

func prepareUnittest(t *testRun) error {
	preparePython(t)
	t.insert(unittestCall, "--verbose --buffer")
	return nil
}

func readUnittest(t *testRun) (Results, error) {
	var results Results
	listing, details, _ := strings.Cut(t.output, "\n"+strings.Repeat("=", 70))
	name, group, named := "", "", false
	for line := range strings.SplitSeq(listing, "\n") {
		if m := unittestName().FindStringSubmatch(line); m != nil && !named {
			name, group = m[1], strings.TrimSuffix(m[2], "."+m[1])
		}
		named = !named && strings.HasSuffix(line, ")") && !strings.Contains(line, " ... ") // a docstring is next
		m := unittestResult().FindStringSubmatch(line)
		switch {
		case m == nil || name == "":
		case group == "unittest.loader._FailedTest":
			results.Broken = append(results.Broken, name)
		default:
			errored := m[1] == "ERROR" && failedToLoad(details, name, group)
			results.Tests = append(results.Tests, Test{Group: group, Path: []string{name}, Status: unittestStatus(m[1]), Errored: errored, Asserted: m[1] == "FAIL"})
		}
	}
	return results, nil
}

// failedToLoad looks at the traceback that unittest printed for a test.
func failedToLoad(details, name, group string) bool {
	_, traceback, _ := strings.Cut(details, "\nERROR: "+name+" ("+group)
	traceback, _, _ = strings.Cut(traceback, "\n=====")
	return slices.ContainsFunc(strings.Split(traceback, "\n"), loadError().MatchString)
}

func unittestStatus(word string) TestStatus {
	switch word {
	case "ok":
		return Passed
	case "skipped ", "expected failure":
		return Skipped
	}
	return Failed
}

var (
	djangoCall   = lazy.Compile(`\b(manage\.py|django-admin|-m +django) +test\b`)
	djangoBroken = lazy.Compile(`(?m)^(Traceback \(most recent call last\)|SystemCheckError):`)
)

// prepareDjango leaves no question to answer, such as whether to replace an old test database.
func prepareDjango(t *testRun) error {
	preparePython(t)
	t.insert(djangoCall, "--noinput --verbosity 2"+when(!strings.Contains(t.command, "--parallel"), " --buffer"))
	return nil
}

func readDjango(t *testRun) (Results, error) {
	results, err := readUnittest(t)
	return t.unstartedIf(djangoBroken, results), err
}
