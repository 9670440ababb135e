package host

import (
	"fmt"
	"path"
	"slices"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/scratchpad"
)

// sharedNotes names the files of the top scope, relative to the root.
func (h *Host) sharedNotes() []string {
	return append(scratchpads(h.workflow()), scratchpad.TasksPath, h.workspace.Memories())
}

func scratchpads(w *hats.Workflow) []string {
	paths := []string{w.Core.Scratchpad.Path}
	for _, hat := range w.Hats {
		if hat.Agent != nil && hat.Agent.Scratchpad.Enabled && !slices.Contains(paths, hat.Agent.Scratchpad.Path) {
			paths = append(paths, hat.Agent.Scratchpad.Path)
		}
	}
	return paths
}

// scratchpadFor returns a job's scratchpad, relative to the folder that it
// works in, or "" if it has none.
func (h *Host) scratchpadFor(job eventloop.Job) string {
	pad := h.workflow().Core.Scratchpad
	if agent := h.workflow().Hat(job.Hat).Agent; agent != nil {
		pad = agent.Scratchpad
	}
	switch {
	case !pad.Enabled:
		return ""
	case job.Scope == "":
		return pad.Path
	}
	return path.Join(h.run.ItemNotes(), path.Base(job.Scope)+".md")
}

// scratchpadOf returns an item's own scratchpad, as the journal names it.
func (h *Host) scratchpadOf(job eventloop.Job) string {
	name := h.scratchpadFor(job)
	switch {
	case name == "" || job.Scope == "":
		return ""
	case job.Worktree == "" || h.workspace.Repo == nil:
		return name
	}
	return path.Join(h.run.ItemAlias(job.Worktree), h.workspace.Repo.Prefix, name)
}

func (h *Host) openTasks() (lines []string) {
	if !h.workflow().Tasks.Enabled {
		return nil
	}
	open, _, err := scratchpad.Tasks(h.workspace.Path(scratchpad.TasksPath)).Pending(h.run.ID)
	if err != nil {
		return []string{"the task list cannot be read: " + err.Error()}
	}
	for _, task := range open {
		lines = append(lines, fmt.Sprintf("%s %s (%s)", task.ID, task.Title, task.Status))
	}
	return lines
}
