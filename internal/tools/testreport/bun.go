package testreport

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/lazy"
)

var (
	bunCall = lazy.Compile(`\bbun +test\b`)
	// Bun's report leaves out a file that did not load, and calls every failure an assertion.
	bunUnloaded = lazy.Compile(`(?m)^(?:::group::)?(\S.*):\n+# Unhandled error between tests`)
	bunFailure  = lazy.Compile(`(?ms)^(\w*[Ee]rror: .*?)^\(fail\) ([^\n]*?)(?: \[[\d.]+m?s\])?$`)
	bunAsserted = lazy.Compile(`(?m)^(error: expect\(|AssertionError)`)
)

func prepareBun(t *testRun) error {
	t.setenv("CI", "true") // no snapshots written
	t.leaveNo("coverage")
	flags := "--reporter=junit --reporter-outfile=" + proc.Quote(t.reportPath()) + "-$$"
	if strings.Contains(t.command, "bun run") { // which calls itself without a look at PATH
		t.command = withArgs(t.command, flags)
		return nil
	}
	return t.intercept("bun", `[ "$1" = test ] && set -- "$@" `+flags)
}

func readBun(t *testRun) (Results, error) {
	results, err := t.readReports(func(text string) (Results, error) {
		root, err := decodeXML[junitSuite](text, "JUnit")
		var results Results
		for _, file := range root.Suites {
			results.Tests = append(results.Tests, bunTests(file.Name, nil, file)...)
		}
		return results, err
	})
	asserted := map[string]bool{}
	for _, m := range bunFailure().FindAllStringSubmatch(t.output, -1) {
		asserted[m[2]] = asserted[m[2]] || bunAsserted().MatchString(m[1])
	}
	for i, test := range results.Tests {
		results.Tests[i].Asserted = test.Status == Failed && asserted[strings.Join(test.Path, " > ")]
	}
	for _, m := range bunUnloaded().FindAllStringSubmatch(t.output, -1) {
		results.Broken = append(results.Broken, m[1])
	}
	return results, err
}

func bunTests(file string, around []string, suite junitSuite) (tests []Test) {
	for _, inner := range suite.Suites {
		tests = append(tests, bunTests(file, append(slices.Clip(around), inner.Name), inner)...)
	}
	for _, c := range suite.Cases {
		test := c.test(file)
		test.Group, test.Path = file, slices.Concat(around, test.Path)
		tests = append(tests, test)
	}
	return tests
}
