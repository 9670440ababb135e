package prove

import (
	"fmt"

	"github.com/ralph/ralph/internal/tools/requirements"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// readSpec comes before the tests, which take time. A run is not stopped for want of a table.
func (t *trial) readSpec() ([]requirements.Requirement, error) {
	if t.Spec == "" {
		return nil, nil
	}
	wanted, err := requirements.Read(t.Spec)
	if err != nil && t.Run == nil {
		return nil, fmt.Errorf("--spec takes a document, a prd.json or a spec's folder: %w", err)
	}
	t.verdict.Spec = t.Spec
	return wanted, nil
}

// listRequirements gives each its tests, of those that pass.
func (t *trial) listRequirements(wanted []requirements.Requirement) {
	if len(wanted) == 0 {
		return
	}
	var tests []requirements.Test
	isFresh, notes := among(t.freshTests()), map[string]map[string]string{}
	for _, test := range t.after.With(testreport.Passed) {
		candidate := requirements.Test{Test: test, Changed: isFresh(test)}
		if candidate.Changed {
			p := t.work.end.find(test)
			if notes[p.file] == nil {
				notes[p.file] = requirements.NotesIn(p.file, t.work.end.text(p.file))
			}
			candidate.Notes, candidate.Text = notes[p.file][p.Name], p.Text
		}
		tests = append(tests, candidate)
	}
	t.verdict.Requirements = requirements.Match(wanted, tests)
}
