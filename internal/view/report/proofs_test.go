package report

import (
	"slices"
	"testing"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/view/history"
)

func TestALaterProofOverrulesThatATestWouldStillPass(t *testing.T) {
	for _, c := range []struct {
		noted, name, file string
		stands            bool
	}{
		{noted: "a.py::test_tax", name: "test_tax", file: "a.py"},
		{noted: "tests.a::Shop/test_tax[1/2]", name: "test_tax", file: "tests/a.py"},
		{noted: "x.org/shop::TestTax/zero", name: "TestTax", file: "a_test.go"},
		{noted: "a.js::cart/adds", name: "cart adds", file: "a.js"},
		{noted: "a.py::test_tax", name: "a.py", file: "a.py"},
		{noted: "a.py", name: "a.py", file: "a.py"},

		{noted: "a.py::test_tax_free", name: "test_tax", file: "a.py", stands: true},
		{noted: "b.py::test_tax", name: "test_tax", file: "a.py", stands: true},
		{noted: "b.py", name: "a.py", file: "a.py", stands: true},
	} {
		for _, changedAt := range []int{1, 3} {
			collector := Collector{dossiers: map[*history.Item]*dossier{nil: {
				proof:     &proof{Outcome: job.Outcome{Rewritten: []string{c.noted}}, seq: 2},
				gateProof: &proof{Outcome: job.Outcome{TestChanges: []job.TestChange{{Name: c.name, File: c.file}}}, seq: changedAt},
			}}}
			if got := collector.verdict(Task{}).Rewritten; slices.Contains(got, c.noted) != (c.stands || changedAt == 1) {
				t.Errorf("%+v, changed at %d: got %v", c, changedAt, got)
			}
		}
	}
}
