package ops_test

import (
	"slices"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/ops"
)

func TestAnEntryWithNoWorkflowGetsTheProjectsOnlyOne(t *testing.T) {
	const (
		noHats = "echo 'cli: {backend: custom, command: ./agent}' >ralph.yml; "
		own    = "version: 1\nhats:\n  builder: {triggers: [task.start], publishes: [LOOP_COMPLETE], instructions: Build.}\n"
	)
	for name, row := range map[string]struct{ setup, given, want string }{
		"as init leaves it":  {noHats, "", "hats/own.yml"},
		"another is named":   {noHats + "cp .ralph/hats/own.yml other.yml", "other.yml", "other.yml"},
		"there are two":      {noHats + "cp .ralph/hats/own.yml .ralph/hats/other.yml", "", ""},
		"ralph.yml has hats": {"true", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			p, o := newProject(t), &observer{}
			testkit.Write(t, p.path(".ralph/hats/own.yml"), own, 0o644)
			p.sh(row.setup)
			added := testkit.Must(p.AddToQueue(t.Context(), ops.Addition{Config: ops.Config{Workflow: row.given}, Specs: []string{"docs/spec.md"}}, o))
			equal(t, added[0].Workflow, row.want)
			equal(t, slices.Contains(o.seen, "chose no workflow is given, so this is -H "+row.want), row.want != row.given)
		})
	}
}
