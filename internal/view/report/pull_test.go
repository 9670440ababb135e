package report

import (
	"testing"

	"github.com/ralph/ralph/internal/store/job"
)

func TestACriticalFindingIsADoubtHoweverItIsSpelt(t *testing.T) {
	const doubt = "the CRITICAL finding F1 of audit is open"
	for severity, want := range map[string]string{"CRITICAL": doubt, "critical": doubt, "WARNING": ""} {
		r := Report{Findings: []Finding{{"audit", job.Finding{ID: "F1", Severity: severity}}}}
		if got := r.Doubt(); got != want {
			t.Errorf("%s: got %q, want %q", severity, got, want)
		}
	}
}
