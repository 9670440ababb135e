package preflight

import (
	"cmp"

	"github.com/ralph/ralph/internal/check/checker"
)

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
