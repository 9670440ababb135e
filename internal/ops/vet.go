package ops

import (
	"errors"
	"slices"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/check/checker"
	"github.com/ralph/ralph/internal/engine/preflight"
	"github.com/ralph/ralph/internal/engine/stand"
	"github.com/ralph/ralph/internal/store/workspace"
)

// A Warning is a doubt about a run: a Diagnostic if it has a place in a file, or else a Message.
type Warning struct {
	Diagnostic *hats.Diagnostic
	Message    string
}

// alwaysChecked are the checks that no run starts without.
var alwaysChecked = []string{"workflow", "backend"}

// vet gives the warnings about a run, and refuses one that cannot work.
func vet(w *workspace.Workspace, workflow *hats.Workflow, r Request, warn func(Warning)) error {
	diagnose := func(found hats.Diagnostics) {
		for _, d := range found {
			warn(Warning{Diagnostic: &d})
		}
	}
	diagnose(workflow.Warnings)
	names, strict := checksFor(workflow, r)
	report, err := preflight.Run(preflight.Subject{Workspace: w, Workflow: workflow, Effort: checker.Quick}, names, strict)
	if err != nil {
		return err
	}
	var failures []error
	for _, result := range report.Checks {
		switch {
		case result.Status == preflight.Fail, result.Status == preflight.Warn && strict:
			failures = append(failures, errors.New(result.Message))
		case len(result.Diagnostics) > 0:
			diagnose(result.Diagnostics)
		case result.Status == preflight.Warn:
			warn(Warning{Message: result.Message})
		}
	}
	if !slices.Contains(names, "git") {
		warning, err := stand.Settings(w.Repo, workflow)
		if failures = append(failures, err); warning != "" {
			warn(Warning{Message: warning})
		}
	}
	return errors.Join(failures...)
}

func checksFor(workflow *hats.Workflow, r Request) (names []string, strict bool) {
	wanted := workflow.Features.Preflight
	if !wanted.Enabled || r.SkipPreflight {
		return alwaysChecked, false
	}
	return slices.DeleteFunc(preflight.Names(), func(name string) bool {
		return name == "config" || slices.Contains(wanted.Skip, name) && !slices.Contains(alwaysChecked, name)
	}), wanted.Strict
}
