package report

import (
	"time"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/view/history"
)

// A Verdict is what a status, an ending and a report all say of a run's work.
type Verdict struct {
	Mark  Mark      `json:"mark"`
	Level job.Level `json:"level,omitempty"`
	// Note gives the reason for the mark.
	Note        string           `json:"mark_note,omitempty"`
	TestChanges []job.TestChange `json:"test_changes"`
	// Vanished names the old tests that the work took out or switched off.
	Vanished []string `json:"vanished"`
	// Rewritten names those that it edited, and did not have to declare.
	Rewritten   []string             `json:"rewritten"`
	TermChanges []journal.TermChange `json:"term_changes"`
}

// A Closing is what an ending says of the work.
type Closing struct {
	Verdict
	// File is the saved report, in Markdown, or "".
	File string
	// PassedOver names the open work in a plan that no task stood for.
	PassedOver []string
}

// A Status is a run at one moment, with its verdict. Its JSON is what `ralph status` prints.
type Status struct {
	history.Status
	Verdict
}

// Status sums up the run whose steps were collected. It asks nothing of git.
func (c *Collector) Status(run *history.Run, now time.Time) Status {
	return Status{run.Status(&c.story, now), c.verdict(c.judge(run, nil).overall())}
}

func (c *Collector) verdict(overall Task) Verdict {
	return Verdict{
		Mark: overall.Mark, Level: overall.Level, Note: overall.Note,
		TestChanges: c.testChanges(), TermChanges: lists.OrEmpty(c.termChanges),
		Vanished:  c.named(func(p *proof) []string { return p.Vanished }),
		Rewritten: c.named(func(p *proof) []string { return p.Rewritten }),
	}
}

// Sentence gives the mark, the level beside it, and the reason.
func (v Verdict) Sentence() string {
	return string(v.Mark) + bracketed(string(v.Level)) + phrase.After(": ", v.Note)
}

// TestLines says in a line each what became of the changed tests.
func (v Verdict) TestLines() (lines []string) {
	for _, c := range v.TestChanges {
		lines = append(lines, c.Name+bracketed(standing(c))+phrase.After(": ", c.Why))
	}
	for _, test := range v.NotedTests() {
		lines = append(lines, test.Name+bracketed(test.Note))
	}
	return lines
}

// A NotedTest is one whose change needed no approval.
type NotedTest struct{ Name, Note string }

// NotedTests lists those that vanished, and then those that were rewritten.
func (v Verdict) NotedTests() (tests []NotedTest) {
	for _, name := range v.Vanished {
		tests = append(tests, NotedTest{name, "no longer runs; it would still pass"})
	}
	for _, name := range v.Rewritten {
		tests = append(tests, NotedTest{name, "edited; it would still pass as it was"})
	}
	return tests
}

func standing(c job.TestChange) string {
	status := string(c.Status) + phrase.After(" by the ", c.By)
	switch {
	case c.Status == job.Declared:
		status = "declared, not approved"
	case c.By == job.ByPerson:
		status = "approved by a person"
	}
	return string(c.Kind) + "; " + status
}

// TermLines does the same for the spec, the criteria and the configuration.
func (v Verdict) TermLines() (lines []string) {
	for _, c := range v.TermChanges {
		fate := string(c.Status)
		switch c.Status {
		case journal.Committed:
			fate = "undone in the files, but not in the commits"
		case journal.Declared:
			fate = "declared for the next run: " + c.Why
		case journal.Undone, journal.Kept:
		}
		lines = append(lines, c.File+bracketed(string(c.Kind))+", by "+c.Hat+": "+fate)
	}
	return lines
}
