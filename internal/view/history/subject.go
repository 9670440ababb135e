package history

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
)

// A Subject is what a run works on, and where.
type Subject struct {
	// Spec is the prompt's file, or else what a helper has named as the spec.
	Spec string `json:"spec"`
	// Branch is "" outside git, and on a detached HEAD.
	Branch string `json:"branch"`
}

// Add folds in a step.
func (s *Subject) Add(step journal.Step) {
	switch {
	case step.Started != nil:
		s.Spec = step.Started.Run.PromptPath
	case step.Resumed != nil && step.Resumed.Objective != nil:
		s.Spec = step.Resumed.Objective.PromptPath
	case step.Ended != nil && s.Spec == "":
		s.Spec = specNamedBy(step)
	}
	if step.Stand != nil && step.Stand.Worktree == "" {
		s.Branch = step.Stand.Branch
	}
}

func specNamedBy(step journal.Step) string {
	output := string(step.Finished.Output)
	if _, command := step.Ended.Work.(eventloop.RunCommand); !command || !strings.HasPrefix(output, "{") {
		return ""
	}
	// An opened plan names its own file.
	if gjson.Get(output, "finished_parents").Exists() {
		return gjson.Get(output, "path").Str
	}
	return gjson.Get(output, "spec_path").Str
}
