package workspace

import (
	"path"
	"strings"
)

// ItemNotes returns the folder of the scratchpads of a run's items, relative
// to the folder that they work in.
func (r Run) ItemNotes() string { return path.Join(AgentDir, "items", r.ID) }

// ItemWorktrees returns the folder of the worktrees of a run's isolated items.
func (w *Workspace) ItemWorktrees(r Run) string { return w.Path(path.Join(WorktreesDir, r.ID)) }

// ItemWorktree returns the top of the worktree of an isolated scope.
func (w *Workspace) ItemWorktree(r Run, scope string) string {
	return path.Join(w.ItemWorktrees(r), path.Base(scope))
}

// ItemBranches returns the folder of the branches of a run's isolated items.
func (r Run) ItemBranches() string { return "ralph-items/" + r.ID }

// ItemBranch returns the branch of an isolated scope.
func (r Run) ItemBranch(scope string) string {
	return r.ItemBranches() + "/" + strings.TrimRight(path.Base(scope), "-")
}
