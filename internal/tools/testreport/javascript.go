package testreport

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/lists"
)

var (
	jestCall   = lazy.Compile(`\bjest\b|\b(react-scripts|react-app-rewired|craco) +test\b`)
	vitestCall = lazy.Compile(`\bvitest\b`)
	mochaCall  = lazy.Compile(`\b_?mocha\b`)
	nodeCall   = lazy.Compile(`\b(node|tsx)\b.* --test\b`)
	// preloaded matches the programs that preload.cjs knows.
	preloaded = lazy.Compile(`(^|[\s/"'])(jest|vitest|_?mocha|react-scripts)(\.m?js)?($|[\s"'])`)
	// mochaBroken matches a file that did not load, which keeps all from running.
	mochaBroken = lazy.Compile(`(?m)^( ?Exception during run:|(Syntax|Reference|Type)Error\b|Error(: Cannot find| \[))`)
)

var (
	//go:embed preload.cjs
	preloadScript []byte
	//go:embed mocha.cjs
	mochaReporter []byte
	//go:embed nolint.cjs
	noLintScript []byte
)

func (p project) nodeTest() string {
	switch {
	case p.has("node_modules/.bin/vitest"):
		return "node_modules/.bin/vitest run"
	case p.has("node_modules/.bin/jest"):
		return "node_modules/.bin/jest"
	case p.has("node_modules/.bin/mocha"):
		return "node_modules/.bin/mocha"
	case p.has("bun.lock*", "bunfig.toml") && installed("bun"):
		return when(p.has("*.test.[jt]s*", "*/*.test.[jt]s*", "*/*/*.test.[jt]s*"), "bun test")
	}
	return when(p.has("*.test.*js", "*/*.test.*js", "test/*.*js"), "node --test")
}

// LikelyRunner returns the runner that the package in dir depends on, if there is
// just one. Only a try can tell whether a script that hides its call uses it.
func LikelyRunner(dir string) string {
	manifest := project(dir).read("package.json")
	found := lists.Filter([]string{"jest", "vitest", "mocha"}, func(name string) bool {
		return gjson.Get(manifest, "devDependencies."+name).Exists() || gjson.Get(manifest, "dependencies."+name).Exists()
	})
	if len(found) != 1 {
		return ""
	}
	return found[0]
}

func prepareJest(t *testRun) error {
	return t.preload("--ci --watchAll=false --bail=0 --json", proc.Quote("--outputFile="+t.reportPath()))
}

func prepareVitest(t *testRun) error {
	t.setenv("CI", "true") // no watching, and no snapshots written
	return t.preload("--no-cache --reporter=default --reporter=json", proc.Quote("--outputFile.json="+t.reportPath()))
}

func prepareMocha(t *testRun) error {
	reporter := filepath.Join(t.scratch, "mocha.cjs")
	t.leaveNo(".nyc_output")
	return errors.Join(os.WriteFile(reporter, mochaReporter, 0o600), t.preload(proc.Quote("--reporter="+reporter)))
}

// preload has node add the runner's flags, wherever it is called. A program
// that hides the call may have the runner inside it, so it gets them as args too.
func (t *testRun) preload(args ...string) error {
	t.leaveNo("coverage")
	if !preloaded().MatchString(project(t.Dir).unfold(t.command)) && !makeCall().MatchString(t.command) {
		t.command = withArgs(t.command, args...)
	}
	t.setenv("RALPH_RUNNER_STARTED", "")
	return t.require("preload.cjs", preloadScript)
}

// skipLinters is for a test script such as `eslint . && jest`.
func (t *testRun) skipLinters() error {
	if !t.NoLint || !project(t.Dir).has("package.json") {
		return nil
	}
	return t.require("nolint.cjs", noLintScript)
}

// require has node load a script before every program.
func (t *testRun) require(name string, text []byte) error {
	script := filepath.Join(t.scratch, name)
	t.setenv("NODE_OPTIONS", t.getenv("NODE_OPTIONS")+" --require "+strconv.Quote(script))
	return os.WriteFile(script, text, 0o600)
}

// jestFile is a file's part of the JSON that Jest and Vitest both write.
type jestFile struct {
	Name, Status     string
	AssertionResults []struct {
		AncestorTitles  []string
		Title, Status   string
		FailureMessages []string
	}
}

func readJest(t *testRun) (Results, error) { return t.readReports(t.parseJest) }

func readMocha(t *testRun) (Results, error) {
	results, err := readJest(t)
	return t.unstartedIf(mochaBroken, results), err
}

func (t *testRun) parseJest(text string) (Results, error) {
	var results Results
	var report struct{ TestResults []jestFile }
	if err := json.Unmarshal([]byte(text), &report); err != nil {
		return results, fmt.Errorf("reading the runner's JSON report: %w", err)
	}
	for _, file := range report.TestResults {
		group, explained := t.relative(file.Name), false
		for _, a := range file.AssertionResults {
			status := cmp.Or(map[string]TestStatus{"passed": Passed, "failed": Failed}[a.Status], Skipped)
			explained = explained || status == Failed
			results.Tests = append(results.Tests, Test{
				Group: group, Path: append(a.AncestorTitles, a.Title), Status: status,
				Errored:  slices.ContainsFunc(a.FailureMessages, loadError().MatchString),
				Asserted: slices.ContainsFunc(a.FailureMessages, assertion().MatchString),
			})
		}
		if file.Status == "failed" && !explained {
			results.Broken = append(results.Broken, cmp.Or(group, Everything))
		}
	}
	return results, nil
}

// nodeReporter writes node's events as JSON lines. The built-in reporters
// leave out the file of a test.
const nodeReporter = `export default async function* (events) {
  for await (const {type, data} of events) {
    if (!["test:start", "test:pass", "test:fail"].includes(type)) continue;
    const {name, nesting, file, skip, todo, details} = data;
    yield JSON.stringify({type, name, nesting, file, skipped: Boolean(skip || todo),
      suite: details?.type === "suite", asserted: details?.error?.cause?.code === "ERR_ASSERTION",
      message: String(details?.error?.message ?? "")}) + "\n";
  }
}
`

// prepareNode goes through NODE_OPTIONS, since node takes no flag after a file's name.
func prepareNode(t *testRun) error {
	reporter := filepath.Join(t.scratch, "reporter.mjs")
	options := "--test-reporter=" + strconv.Quote(reporter) + " --test-reporter-destination=" + strconv.Quote(t.reportPath())
	// Once there are two reporters, node wants a destination for each.
	own := t.getenv("NODE_OPTIONS") + project(t.Dir).unfold(t.command)
	if !strings.Contains(own, "--test-reporter") {
		options += " --test-reporter=spec"
	}
	if !strings.Contains(own, "--test-reporter-destination") {
		options += " --test-reporter-destination=stdout"
	}
	t.setenv("NODE_OPTIONS", options+" "+t.getenv("NODE_OPTIONS"))
	return os.WriteFile(reporter, []byte(nodeReporter), 0o600)
}

type nodeEvent struct {
	Type, Name, File, Message string
	Nesting                   int
	Skipped, Suite, Asserted  bool
}

func readNode(t *testRun) (Results, error) {
	var results Results
	var open []string
	for line := range strings.Lines(t.report()) {
		var e nodeEvent
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			return results, fmt.Errorf("reading node's report: %w", err)
		}
		open = append(open[:min(e.Nesting, len(open))], e.Name)
		test := Test{Group: t.relative(e.File), Path: slices.Clone(open), Status: e.status(), Errored: loadError().MatchString(e.Message)}
		test.Asserted = e.Asserted
		// A file that cannot load, or that holds no test, is reported as a test itself.
		isFile := e.Nesting == 0 && t.relative(e.Name) == test.Group
		switch {
		case isFile && test.Status == Failed:
			results.Broken = append(results.Broken, test.Group)
		case e.Type != "test:start" && !isFile && !e.Suite:
			results.Tests = append(results.Tests, test)
		}
	}
	return results, nil
}

func (e nodeEvent) status() TestStatus {
	switch {
	case e.Skipped:
		return Skipped
	case e.Type == "test:fail":
		return Failed
	}
	return Passed
}
