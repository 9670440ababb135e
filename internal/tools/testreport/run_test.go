package testreport

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/ralph/ralph/internal/dev/testkit"
)

func run(t *testing.T, s Suite, dir string) Report {
	t.Helper()
	s, err := s.Resolve(dir)
	if err != nil {
		t.Fatal(err)
	}
	report, err := s.Run(t.Context(), Options{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func describe(r Report) string {
	var lines []string
	for _, test := range r.Tests {
		lines = append(lines, test.ID()+" "+string(test.Status)+when(test.Errored, " early")+when(test.Asserted && !test.Errored, " by assertion"))
	}
	for _, group := range r.Broken {
		lines = append(lines, group+" broken")
	}
	return strings.Join(lines, "\n")
}

func listing(t *testing.T, dir string) (paths []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

// TestRealRunners runs the project in each testdata/NAME.txtar. Its comment
// gives the programs and libraries that it needs, and then a command if not the
// detected one. If it has files under then/, they are laid over it for a second run.
func TestRealRunners(t *testing.T) {
	for _, name := range []string{"POETRY_CACHE_DIR", "UV_CACHE_DIR", "UV_PROJECT_ENVIRONMENT"} {
		t.Setenv(name, filepath.Join(t.TempDir(), "new"))
	}
	t.Setenv("UV_OFFLINE", "1")
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range archives {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			testkit.Check(t, err)
			needs, command, _ := strings.Cut(string(archive.Comment), "\n")
			for need := range strings.FieldsSeq(needs) {
				if filepath.IsAbs(need) {
					testkit.NeedFile(t, need)
				} else {
					testkit.Need(t, need)
				}
			}
			first, then := stages(archive)
			dir := first.write(t)
			checkRun(t, Suite{Command: strings.TrimSpace(command)}, dir, first["want"])
			if len(then) > 0 {
				checkRun(t, Suite{Command: strings.TrimSpace(command)}, then.writeIn(t, dir), then["want"])
			}
		})
	}
}

func stages(archive *txtar.Archive) (first, then folder) {
	first, then = folder{}, folder{}
	for _, file := range archive.Files {
		if name, later := strings.CutPrefix(file.Name, "then/"); later {
			then[name] = string(file.Data)
		} else {
			first[name] = string(file.Data)
		}
	}
	return first, then
}

func showsTheReason(r Report) bool {
	return strings.Contains(strings.ReplaceAll(r.Output, "_", " "), "the real reason")
}

func checkRun(t *testing.T, s Suite, dir, want string) {
	t.Helper()
	before := listing(t, dir)
	report := run(t, s, dir)
	if diff := cmp.Diff(strings.TrimSpace(want), describe(report)); diff != "" {
		t.Errorf("results (-want +got):\n%s\n%s", diff, report.Output)
	}
	if !showsTheReason(report) || report.Trouble() != "" || report.Exit == 0 {
		t.Errorf("status %d and trouble %q, with the output:\n%s", report.Exit, report.Trouble(), report.Output)
	}
	if diff := cmp.Diff(before, listing(t, dir)); diff != "" {
		t.Errorf("the run left litter:\n%s", diff)
	}
}

func TestGoResultsAreNeverCached(t *testing.T) {
	dir := folder{"go.mod": "module m\n", "a_test.go": `package m
		import ("os/exec"; "testing")
		func TestOutside(t *testing.T) { if exec.Command("/bin/sh", "-c", "test -e flag").Run() != nil { t.Fail() } }`,
		"flag": ""}.write(t)
	first := describe(run(t, Suite{}, dir))
	os.Remove(filepath.Join(dir, "flag"))
	if second := describe(run(t, Suite{}, dir)); first != "m::TestOutside passed" || second != "m::TestOutside failed by assertion" {
		t.Errorf("got %q, then %q", first, second)
	}
}

func TestOnlyFreshJUnitReportsCount(t *testing.T) {
	dir := folder{
		"out/old.xml": `<testsuite><testcase name="stale"/></testsuite>`,
		"sample": "\ufeff" + `<?xml version="1.0" encoding="ISO-8859-1"?><testsuites><testsuite name="s"><testsuite name="inner">
			<testcase name="café"/><testcase classname="C" name="b"><error/></testcase><testcase name="c" status="notrun"/>
			</testsuite></testsuite></testsuites>`,
	}.write(t)
	got := describe(run(t, Suite{Command: "cp sample out/new.xml", JUnit: "out/**/*.xml"}, dir))
	if want := "C::b failed\ninner::c skipped\ninner::café passed"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := listing(t, filepath.Join(dir, "out")); !cmp.Equal(got, []string{".", "old.xml"}) {
		t.Errorf("out holds %v", got)
	}
}

func TestRunsThatShowNothing(t *testing.T) {
	for command, want := range map[string]string{
		"no-such-program": "could not start",
		"true":            "no test ran",
		`echo '<testsuite><testcase name="a"/></testsuite>' >$RALPH_JUNIT; false`: "though no test did",
	} {
		if got := run(t, Suite{Command: command, Runner: "junit"}, t.TempDir()).Trouble(); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
	report, err := Suite{Command: "sleep 600", Runner: "go"}.Run(t.Context(), Options{Dir: t.TempDir(), Timeout: time.Millisecond})
	if err != nil || !strings.Contains(report.Trouble(), "out of time") {
		t.Errorf("got %q, %v", report.Trouble(), err)
	}
}

func TestResolveExplainsItself(t *testing.T) {
	if _, err := (Suite{}).Resolve(folder{"Makefile": "test:\n"}.write(t)); !errors.Is(err, ErrNoRunner) || !strings.Contains(err.Error(), "--junit") {
		t.Errorf("an unknown wrapper: got %v", err)
	}
	if _, err := (Suite{Command: "x", Runner: "pytset"}).Resolve(t.TempDir()); err == nil || !strings.Contains(err.Error(), `"pytest"`) {
		t.Errorf("a misspelt runner: got %v", err)
	}
}

func TestNoLintSkipsOnlyWhatLints(t *testing.T) {
	testkit.Need(t, "node")
	const says = "#!/usr/bin/env node\nconsole.log('ran', ...process.argv.slice(2))"
	dir := folder{
		"package.json": "{}", "node_modules/.bin/eslint": says, "node_modules/typescript/bin/tsc": says,
		"a.test.js": `require("child_process").execSync("node node_modules/.bin/eslint in-a-test >seen")`,
	}.write(t)
	suite := Suite{Runner: "node", Command: "node node_modules/.bin/eslint src && for flag in --noEmit --build; do " +
		"node node_modules/typescript/bin/tsc $flag; done && node --test >/dev/null; cat seen"}
	for noLint, want := range map[bool]string{true: "ran --build\nran in-a-test", false: "ran src\nran --noEmit\nran --build\nran in-a-test"} {
		if got := testkit.Must(suite.Run(t.Context(), Options{Dir: dir, NoLint: noLint})).Output; got != want {
			t.Errorf("with NoLint %t, got:\n%s", noLint, got)
		}
	}
}
