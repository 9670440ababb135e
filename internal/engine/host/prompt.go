package host

import (
	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/agent/backend"
	"github.com/ralph/ralph/internal/agent/prompt"
	"github.com/ralph/ralph/internal/agent/skills"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/scratchpad"
)

// Prompt returns what an agent is told for a turn, given the files as they are
// now. It changes nothing. A file that cannot be read is named in its place,
// since the agent may be able to mend it.
func (h *Host) Prompt(turn eventloop.StartTurn, backendName string) string {
	w := h.workflow()
	turn.Events, turn.Notes = h.prompts.renew(turn.Events), h.prompts.renew(turn.Notes)
	// Preflight reports a skill that cannot be read, so the error is dropped here.
	known, _ := skills.Load(h.workspace.Home(), w.Skills)
	parts := prompt.Parts{Workflow: w, Run: h.objective(turn), Turn: turn, Tasks: h.openTasks(), Skills: known.Prompt(turn.Hat, backendName)}
	parts.InWorktree = h.workspace.Parallel != nil
	var err error
	if m := w.Memories; m.Enabled && m.Inject == "auto" {
		filter := scratchpad.Filter{Types: m.Filter.Types, Tags: m.Filter.Tags, Recent: m.Filter.Recent}
		if parts.Memories, err = scratchpad.Memories(h.workspace.Path(h.workspace.Memories())).Prompt(m.Budget, filter); err != nil {
			parts.Memories = err.Error()
		}
	}
	if pad := &parts.Scratchpad; h.scratchpadFor(turn.Job) != "" {
		pad.Path = h.scratchpadFor(turn.Job)
		if pad.Text, pad.Cut, err = scratchpad.Tail(files.From(h.dir(turn.Worktree), pad.Path)); err != nil {
			pad.Text = err.Error()
		}
	}
	return prompt.Build(parts) + backend.Agent{Name: backendName, Defined: w.BackendDefs}.Advice()
}
