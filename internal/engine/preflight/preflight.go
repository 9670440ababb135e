// Package preflight finds what would go wrong with a run before any money is spent.
package preflight

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/check/checker"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/text/phrase"
)

// A Verdict is the verdict of one check.
type Verdict string

// The verdicts.
const (
	Pass Verdict = "pass"
	Warn Verdict = "warn"
	Fail Verdict = "fail"
)

// A CheckResult is what one check found.
type CheckResult struct {
	Name    string  `json:"name"`
	Label   string  `json:"label"`
	Status  Verdict `json:"status"`
	Message string  `json:"message,omitempty"`
	// Diagnostics are the findings that have a place in a file.
	Diagnostics hats.Diagnostics `json:"diagnostics,omitempty"`
	// Workflow is the whole report of the check of that name.
	Workflow *checker.Report `json:"workflow,omitempty"`
}

// A Report is what all the checks found.
type Report struct {
	Passed   bool          `json:"passed"`
	Warnings int           `json:"warnings"`
	Failures int           `json:"failures"`
	Checks   []CheckResult `json:"checks"`
}

// A Subject is what is checked. Workflow is nil if LoadErr says why.
type Subject struct {
	Workspace *workspace.Workspace
	Workflow  *hats.Workflow
	LoadErr   error
	// Effort bounds the search of the workflow; 0 is thorough.
	Effort checker.Effort
}

type check struct {
	name, label string
	run         func(Subject, *CheckResult)
}

var checks = []check{
	{"config", "Configuration", checkConfig},
	{"workflow", "Workflow", checkWorkflow},
	{"backend", "Agent CLIs", checkBackends},
	{"hooks", "Hooks", checkHooks},
	{"git", "Git", checkGit},
	{"paths", "Paths", checkPaths},
	{"tools", "Tools", checkTools},
	{"specs", "Specs", checkSpecs},
}

// Names lists the checks.
func Names() []string {
	names := make([]string, len(checks))
	for i, c := range checks {
		names[i] = c.name
	}
	return names
}

// Run makes the named checks, or all of them. When the files do not load, that
// is the one result. Under strict, a warning fails the report.
func Run(s Subject, names []string, strict bool) (Report, error) {
	for _, name := range names {
		if name == "telegram" {
			return Report{}, errors.New("there is no check \"telegram\"; `ralph bot status` checks the bot")
		}
		if !slices.Contains(Names(), name) {
			return Report{}, fmt.Errorf("there is no check %q: %s", name, phrase.Hint(name, Names()))
		}
	}
	if s.LoadErr != nil {
		names = []string{"config"}
	}
	var report Report
	for _, c := range checks {
		if len(names) == 0 || slices.Contains(names, c.name) {
			result := CheckResult{Name: c.name, Label: c.label, Status: Pass}
			c.run(s, &result)
			report.Add(result, strict)
		}
	}
	return report, nil
}

// Add counts a result.
func (r *Report) Add(result CheckResult, strict bool) {
	r.Checks = append(r.Checks, result)
	switch result.Status {
	case Warn:
		r.Warnings++
	case Fail:
		r.Failures++
	}
	r.Passed = r.Failures == 0 && (!strict || r.Warnings == 0)
}

// say adds a line, once, and lowers the verdict to the line's own.
func (r *CheckResult) say(status Verdict, format string, args ...any) {
	if line := fmt.Sprintf(format, args...); !strings.Contains(r.Message+"\n", line+"\n") {
		r.Message = strings.TrimPrefix(r.Message+"\n"+line, "\n")
	}
	if status == Fail || status == Warn && r.Status == Pass {
		r.Status = status
	}
}
