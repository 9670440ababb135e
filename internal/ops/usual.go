package ops

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/grammar"
)

// Requirements is the prompt file that `ralph init` asks for, and `ralph plan` drafts.
const Requirements = "requirements.md"

// orUsual completes a request that has nothing to work on, in a project that
// keeps one workflow in .ralph/hats, as `ralph init` leaves it.
func (c Caller) orUsual(r Request, chose func(notice string)) (Request, error) {
	own := soleWorkflow(c.Dir)
	if r.hasPrompt() || own == "" {
		return r, nil
	}
	workflow, err := c.Inspect(r.Config, nil)
	if err != nil || !c.lacksPrompt(workflow) {
		return r, nil //nolint:nilerr // whoever loads it next says what is wrong
	}
	if !c.hasFile(Requirements) {
		return r, errNoRequirements
	}
	flags := "-P " + Requirements
	r.PromptFile = Requirements
	if r.Workflow == "" && len(workflow.Hats) == 0 {
		r.Workflow = own
		flags = "-H " + r.Workflow + " " + flags
	}
	if chose != nil {
		chose("no prompt is given, so this is " + flags)
	}
	return r, nil
}

// WithOwnWorkflow names the project's one workflow in a config that has no hats.
// Otherwise a spec would get the plain loop, with no reviewer, after `ralph init`.
func (c Caller) WithOwnWorkflow(cfg Config) Config {
	if own := soleWorkflow(c.Dir); own != "" && cfg.Workflow == "" {
		if workflow, err := c.Inspect(cfg, nil); err == nil && len(workflow.Hats) == 0 {
			cfg.Workflow = own
		}
	}
	return cfg
}

// soleWorkflow spells it as -H does. It is "" if a project keeps none, or several.
func soleWorkflow(dir string) string {
	if own := OwnWorkflows(os.DirFS(dir)); len(own) == 1 {
		return strings.TrimPrefix(own[0], ".ralph/")
	}
	return ""
}

var errNoRequirements = errors.New("there is nothing to work on: write " + Requirements +
	", or draft it with `ralph plan`; or name another file with -P FILE, or give the text with -p")

// lacksPrompt is false for a workflow that names a file of its own, even a missing one.
func (c Caller) lacksPrompt(w *hats.Workflow) bool {
	usual := grammar.File.Field("event_loop").Field("prompt_file").Default
	return w.Loop.Prompt == "" && w.Loop.PromptFile == usual && !c.hasFile(w.Loop.PromptFile)
}

// hasFile takes any letter case, as the reading of a prompt does.
func (c Caller) hasFile(name string) bool {
	entries, _ := os.ReadDir(c.Dir)
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.EqualFold(e.Name(), name) })
}

// OwnWorkflows lists the files of those that a project keeps.
func OwnWorkflows(project fs.FS) []string {
	own, _ := fs.Glob(project, ".ralph/hats/*.yml") // the pattern is valid
	return slices.DeleteFunc(own, func(file string) bool { return strings.HasSuffix(file, ".test.yml") })
}
