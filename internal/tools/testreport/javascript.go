package testreport

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

func prepareJest(t *trial) error {
	t.leaveNo("coverage")
	t.addArgs("--ci --watchAll=false --bail=0 --json", quote("--outputFile="+t.reportPath()))
	return nil
}

func prepareVitest(t *trial) error {
	t.setenv("CI", "true") // no watching, and no snapshots written
	t.leaveNo("coverage")
	t.addArgs("--no-cache --reporter=default --reporter=json", quote("--outputFile.json="+t.reportPath()))
	return nil
}

// addArgs adds to the end of the command, and through npm to its script.
func (t *trial) addArgs(args ...string) {
	if words := strings.Fields(t.command); slices.Contains(words, "npm") && !slices.Contains(words, "--") {
		t.command += " --"
	}
	t.command += " " + strings.Join(args, " ")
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

func readJest(t *trial) (Results, error) {
	var results Results
	var report struct{ TestResults []jestFile }
	if err := json.Unmarshal([]byte(cmp.Or(t.report(), "{}")), &report); err != nil {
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
			results.Broken = append(results.Broken, group)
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
func prepareNode(t *trial) error {
	reporter := filepath.Join(t.scratch, "reporter.mjs")
	options := "--test-reporter=" + strconv.Quote(reporter) + " --test-reporter-destination=" + strconv.Quote(t.reportPath())
	// Once there are two reporters, node wants a destination for each.
	own := t.getenv("NODE_OPTIONS") + t.command + project(t.Dir).scriptOf(t.command)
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

func readNode(t *trial) (Results, error) {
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
