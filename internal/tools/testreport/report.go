// Package testreport finds a project's test command, runs it, and reads the
// results test by test.
package testreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/tools/testfile"
)

// TestStatus is how a test ended.
type TestStatus string

// The statuses, from best to worst.
const (
	Passed  TestStatus = "passed"
	Skipped TestStatus = "skipped"
	Failed  TestStatus = "failed"
)

var bestToWorst = []TestStatus{Passed, Skipped, Failed}

// Verb completes a sentence about a test.
func (s TestStatus) Verb() string {
	return map[TestStatus]string{Passed: "passes", Skipped: "is skipped", Failed: "fails"}[s]
}

// A Test is one result.
type Test struct {
	// Group is the package, file or class that holds the test.
	Group string `json:"group,omitempty"`
	// Path is the test's name, after those of the tests or blocks around it.
	Path   []string   `json:"path"`
	Status TestStatus `json:"status"`
	// Errored marks a failure that came before any assertion, such as a bad import.
	Errored bool `json:"errored,omitempty"`
	// Asserted marks a failure of an assertion, and not a crash on the way to one.
	Asserted bool `json:"-"`
}

// ID names the test the same way in every run and every copy of the tree.
func (t Test) ID() string {
	return strings.TrimPrefix(t.Group+"::"+strings.Join(t.Path, "/"), "::")
}

// ByID is the order of results.
func ByID(a, b Test) int { return strings.Compare(a.ID(), b.ID()) }

// Answers reports whether t has the name, or is a case of a test that has it.
// A name may span the blocks around a test: "parse" and "empty" give parse_empty.
func (t Test) Answers(name string) bool {
	want := testfile.Key(name)
	for from := range t.Path {
		joined := ""
		for _, part := range t.Path[from:] {
			bare, _, _ := strings.Cut(part, "[")
			if want != "" && (joined+testfile.Key(part) == want || joined+testfile.Key(bare) == want) {
				return true
			}
			joined += testfile.Key(part)
		}
	}
	return t.ID() == name
}

// Everything stands in Results.Broken when no one group is to blame.
const Everything = "(everything)"

// Results is what a runner reported.
type Results struct {
	// Tests is sorted [ByID].
	Tests []Test `json:"tests"`
	// Broken lists the groups that did not compile, load or run to their end.
	Broken []string `json:"broken,omitempty"`
}

func (r *Results) add(more Results) {
	r.Tests, r.Broken = append(r.Tests, more.Tests...), append(r.Broken, more.Broken...)
}

// With returns the tests that ended in one way.
func (r Results) With(status TestStatus) []Test {
	return lists.Filter(r.Tests, func(t Test) bool { return t.Status == status })
}

// Find returns the result with an ID. A test that did not run has no Status.
func (r Results) Find(id string) Test {
	if at, found := r.search(id); found {
		return r.Tests[at]
	}
	return Test{}
}

// Put adds a result, in place of any with its ID.
func (r *Results) Put(test Test) {
	if at, found := r.search(test.ID()); found {
		r.Tests[at] = test
	} else {
		r.Tests = slices.Insert(r.Tests, at, test)
	}
}

func (r Results) search(id string) (at int, found bool) {
	return slices.BinarySearchFunc(r.Tests, id, func(t Test, id string) int { return strings.Compare(t.ID(), id) })
}

// HasPassed reports whether a test, which may be from another run, passed in this one.
func (r Results) HasPassed(test Test) bool { return r.Find(test.ID()).Status == Passed }

// NothingRan reports that there is no word of any test or group.
func (r Results) NothingRan() bool { return len(r.Tests)+len(r.Broken) == 0 }

// IsBroken reports whether group is, or lies within, a broken group.
func (r Results) IsBroken(group string) bool {
	return slices.ContainsFunc(r.Broken, func(broken string) bool {
		return broken == Everything || broken == group || strings.HasPrefix(group, broken+".")
	})
}

// Counts sums up the results in a few words.
func (r Results) Counts() string {
	counts := fmt.Sprintf("%d passed, %d failed, %d skipped", len(r.With(Passed)), len(r.With(Failed)), len(r.With(Skipped)))
	if len(r.Broken) > 0 {
		counts += fmt.Sprintf(", %d broken", len(r.Broken))
	}
	return counts
}

// tidy sorts the results. Of tests that share a name it keeps the worst.
func (r *Results) tidy() {
	slices.SortFunc(r.Tests, func(a, b Test) int {
		return cmp.Or(ByID(a, b), slices.Index(bestToWorst, b.Status)-slices.Index(bestToWorst, a.Status))
	})
	r.Tests = slices.CompactFunc(r.Tests, func(a, b Test) bool { return a.ID() == b.ID() })
	slices.Sort(r.Broken)
	r.Broken = slices.Compact(r.Broken)
}

// A Report is one run of a test command.
type Report struct {
	Results
	Exit     int
	TimedOut bool
	// Output is the end of what the command printed, as a person would see it.
	Output string
}

// Unexplained reports a failure that no test or group accounts for, such as a
// missing program.
func (r Report) Unexplained() bool {
	return r.Exit != 0 && len(r.Broken) == 0 && len(r.With(Failed)) == 0
}

// Trouble says why the run shows nothing about the tests, or is "".
func (r Report) Trouble() string {
	switch {
	case r.TimedOut:
		return "the tests ran out of time: end what hangs, or raise --timeout"
	case proc.NotStarted(r.Exit):
		return fmt.Sprintf("a program of the test command could not start (status %d): install it, or give another --command", r.Exit)
	case r.NothingRan():
		return fmt.Sprintf("no test ran (status %d)", r.Exit)
	case r.Unexplained():
		return fmt.Sprintf("the test command failed (status %d), though no test did", r.Exit)
	}
	return ""
}
