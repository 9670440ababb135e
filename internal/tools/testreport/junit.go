package testreport

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/plain"
)

// junitVar names a file, outside the tree, that a command may write its report to.
const junitVar = "RALPH_JUNIT"

func prepareJUnit(t *testRun) error {
	t.setenv(junitVar, t.reportPath())
	var err error
	t.staleReports, err = t.junitFiles()
	return err
}

// junitFiles returns when each file that matches the suite's glob was written.
func (t *testRun) junitFiles() (map[string]time.Time, error) {
	if t.junit == "" {
		return nil, nil
	}
	base, pattern := doublestar.SplitPattern(t.junit)
	base = files.From(t.Dir, base)
	written := map[string]time.Time{}
	err := doublestar.GlobWalk(os.DirFS(base), pattern, func(path string, entry os.DirEntry) error {
		info, err := entry.Info()
		if err == nil {
			written[filepath.Join(base, path)] = info.ModTime()
		}
		return err
	}, doublestar.WithFilesOnly())
	if err != nil {
		return nil, fmt.Errorf("looking for reports at %q: %w", t.junit, err)
	}
	return written, nil
}

// readJUnit reads only what this run wrote: an old report proves nothing.
func readJUnit(t *testRun) (Results, error) {
	results, err := parseJUnit(t.report())
	if err != nil {
		return results, err
	}
	reports, err := t.junitFiles()
	for path, written := range reports {
		before, existed := t.staleReports[path]
		if existed && before.Equal(written) {
			continue
		}
		if !existed {
			t.litter = append(t.litter, path)
		}
		more, err := readJUnitFile(path)
		if err != nil {
			return results, fmt.Errorf("%s: %w", path, err)
		}
		results.add(more)
	}
	return t.brokenIf(jvmBroken, results), err
}

func readJUnitFile(path string) (Results, error) {
	text, err := files.Read(path, maxReport)
	if err != nil {
		return Results{}, err
	}
	return parseJUnit(text)
}

// junitSuite is a <testsuites> or a <testsuite>.
type junitSuite struct {
	Name   string       `xml:"name,attr"`
	Suites []junitSuite `xml:"testsuite"`
	Cases  []junitCase  `xml:"testcase"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	Status  string     `xml:"status,attr"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

// isAssertion is for a failure. Some tools, pytest among them, also call it that when the code throws.
func (n junitNote) isAssertion() bool {
	return assertion().MatchString(n.Type) || assertion().MatchString(n.Message) || !thrown().MatchString(n.Type) && !thrown().MatchString(n.Message)
}

var (
	assertion = lazy.Compile(`^([\w.]*(Assertion|ComparisonFail)\w*|assert |Failed: |Error: (expect|assert)\b|Error: Snapshot|Error: promise re)`)
	thrown    = lazy.Compile(`^([\w.]*(Error|Exception|Exit)|\w+(\.\w+)+)(:|$)`)
)

func parseJUnit(text string) (results Results, _ error) {
	root, err := decodeXML[junitSuite](text, "JUnit")
	if err == nil {
		root.addTo(&results)
	}
	return results, err
}

// decodeXML takes no text for an empty report.
func decodeXML[T any](text, format string) (root T, _ error) {
	if strings.TrimSpace(text) == "" {
		return root, nil
	}
	decoder := xml.NewDecoder(strings.NewReader(plain.Text(text)))
	// The text is UTF-8 by now, whatever its header says.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	if err := decoder.Decode(&root); err != nil {
		return root, fmt.Errorf("not %s XML: %w", format, err)
	}
	return root, nil
}

func (s junitSuite) addTo(results *Results) {
	for _, inner := range s.Suites {
		inner.addTo(results)
	}
	for _, c := range s.Cases {
		if c.Error != nil && c.Error.Message == "collection failure" {
			results.Broken = append(results.Broken, strings.TrimPrefix(c.Class+"."+c.Name, "."))
		} else {
			results.Tests = append(results.Tests, c.test(s.Name))
		}
	}
}

func (c junitCase) test(suite string) Test {
	test := Test{Group: cmp.Or(c.Class, suite), Path: []string{c.Name}, Status: Passed}
	switch {
	case c.Error != nil:
		test.Status = Failed
		test.Errored = strings.HasPrefix(c.Error.Message, "failed on setup") || phpLoadError().MatchString(c.Error.Text)
	case c.Failure != nil:
		test.Status, test.Errored = Failed, loadError().MatchString(c.Failure.Message)
		test.Asserted = c.Failure.isAssertion()
	case c.Skipped != nil, c.Status == "notrun", c.Status == "disabled":
		test.Status = Skipped
	}
	return test
}

// loadError matches the message of a test that could not load its subject.
var loadError = lazy.Compile(`^(ImportError|ModuleNotFoundError|NameError|(Error: )?Cannot find module)`)
