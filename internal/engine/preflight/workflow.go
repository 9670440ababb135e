package preflight

import (
	"cmp"
	"errors"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/check/checker"
)

var statusOf = map[hats.Severity]Verdict{hats.Error: Fail, hats.Warning: Warn, hats.Note: Pass}

func (r *CheckResult) diagnose(found hats.Diagnostics) {
	r.Diagnostics = append(r.Diagnostics, found...)
	for _, d := range found {
		r.say(statusOf[d.Severity], "%s", d.Render())
	}
}

func checkConfig(s Subject, r *CheckResult) {
	if found, ok := errors.AsType[hats.Diagnostics](s.LoadErr); ok {
		r.diagnose(found)
	} else if s.LoadErr != nil {
		r.say(Fail, "%v", s.LoadErr)
	} else {
		r.diagnose(s.Workflow.Warnings)
		r.diagnose(s.Workflow.Notes)
	}
}

func checkWorkflow(s Subject, r *CheckResult) {
	report := checker.Check(s.Workflow, cmp.Or(s.Effort, checker.Thorough))
	for _, f := range report.Findings {
		r.Diagnostics = append(r.Diagnostics, f.Diagnostic)
		r.say(statusOf[f.Severity], "%s", f.Render())
	}
	r.Workflow = report
	if s.Effort != checker.Quick {
		r.say(Pass, "%s", report.Summary())
	}
}
