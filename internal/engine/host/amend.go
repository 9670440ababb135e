package host

import (
	"os"
	"slices"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/terms"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/sys/files"
)

// prompts holds each prompt that the run has had, oldest first.
type prompts []string

func (h *Host) observePrompt(step journal.Step) {
	if step.Started == nil && step.Amended == nil && (step.Resumed == nil || step.Resumed.Objective == nil) {
		return
	}
	h.prompts = append(h.prompts, h.player.Loop.Run().Prompt)
	if t, path := h.tree(""), h.specPath(); step.Amended != nil && path != "" && !has(t.theirs, path) {
		t.theirs = slices.Sorted(slices.Values(append(slices.Clip(t.theirs), path)))
	}
}

// specPath spells the prompt file as git does, or is "" if the workspace has none.
func (h *Host) specPath() string {
	if name := terms.Locate(h.workspace.Root, h.player.Loop.Run().PromptPath); name != "" {
		return h.fromTop(name)
	}
	return ""
}

// renew gives the latest prompt to the events that carry an earlier one, as a run's first does.
func (p prompts) renew(events []eventloop.Event) []eventloop.Event {
	if len(p) < 2 {
		return events
	}
	events = slices.Clone(events)
	for i, e := range events {
		if slices.Contains(p, e.Payload.Text()) {
			events[i].Payload = eventloop.PayloadOf(p[len(p)-1])
		}
	}
	return events
}

// changedSpec returns the prompt file's text and its path from the top, if the
// checkout's last snapshot found it changed.
func (h *Host) changedSpec(t *tree) (text, path string, found bool) {
	if path = h.specPath(); t.name != "" || !slices.Contains(t.last.Changed, path) {
		return "", "", false
	}
	content, err := os.ReadFile(h.workspace.Path(h.player.Loop.Run().PromptPath))
	return files.Decode(content), path, err == nil
}

// amendment returns the prompt file if the user amended it while a job ran.
func (h *Host) amendment(t *tree) []string {
	if len(h.prompts) < 2 {
		return nil
	}
	if text, path, found := h.changedSpec(t); found && text == h.player.Loop.Run().Prompt {
		return []string{path}
	}
	return nil
}

// specEdit tells the user that their edit of the spec is not yet in the prompts.
func (h *Host) specEdit() []string {
	run := h.player.Loop.Run()
	if text, _, found := h.changedSpec(h.tree("")); !found || terms.SameWords(text, run.Prompt) {
		return nil
	}
	return []string{run.PromptPath + " was edited, but the prompts keep the text that the run has; `ralph amend` gives it the new one"}
}
