package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/store/workcopy"
	"github.com/ralph/ralph/internal/sys/git"
)

// ItemNotes returns the folder of the scratchpads of a run's items, relative
// to the folder that they work in.
func (r Run) ItemNotes() string { return path.Join(AgentDir, "items", r.ID) }

// ItemWorktree returns the top of the worktree of an isolated scope. If it has
// none, nothing is at that path.
func (w *Workspace) ItemWorktree(r Run, scope string) string {
	if tree, found := w.Repo.WorktreeOn(r.ItemBranch(scope)); found {
		return tree.Path
	}
	return w.Path(r.ItemAlias(scope))
}

// ItemAlias stands for an isolated scope's worktree in the names of notes,
// wherever that worktree is, or is moved to.
func (r Run) ItemAlias(scope string) string { return path.Join(WorktreesDir, r.ID, path.Base(scope)) }

// NotePath resolves the name of a run's note. It reports false for one in a
// worktree that is gone.
func (w *Workspace) NotePath(r Run, name string) (file string, reachable bool) {
	rest, inItem := strings.CutPrefix(name, path.Join(WorktreesDir, r.ID)+"/")
	if !inItem || w.Repo == nil {
		return w.Path(name), true
	}
	scope, rest, _ := strings.Cut(rest, "/")
	top := w.ItemWorktree(r, scope)
	return path.Join(top, rest), git.LinkedDir(top) != ""
}

// ItemWorktrees lists the worktrees of a run's isolated items.
func (w *Workspace) ItemWorktrees(r Run) ([]git.Worktree, error) {
	if w.Repo == nil {
		return nil, nil
	}
	all, err := w.Repo.Worktrees()
	return slices.DeleteFunc(all, func(tree git.Worktree) bool { return path.Dir(tree.Branch) != r.ItemBranches() }), err
}

// ItemFolder returns the name of the folder of a new worktree for an isolated scope.
func (r Run) ItemFolder(scope string) string { return r.ID + "-" + path.Base(scope) }

// ItemBranches returns the folder of the branches of a run's isolated items.
func (r Run) ItemBranches() string { return "ralph-items/" + r.ID }

// ItemBranch returns the branch of an isolated scope.
func (r Run) ItemBranch(scope string) string {
	return r.ItemBranches() + "/" + strings.TrimRight(path.Base(scope), "-")
}

// reattach makes the worktrees follow a project that was moved or copied.
func (w *Workspace) reattach() error {
	if w.Repo == nil {
		return nil
	}
	return workcopy.Reattach(w.Repo)
}

// Sweep removes the worktrees that a killed ralph was making or removing.
func (w *Workspace) Sweep() error {
	if w.Repo == nil {
		return nil
	}
	return w.Repo.Sweep()
}
