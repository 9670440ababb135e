package host

import (
	"fmt"
	"path"
	"slices"

	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workcopy"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/git"
)

// A leftover is the worktree of a scope that the journal is done with.
type leftover struct {
	scope string
	// item is set unless its work is merged.
	item string
}

// RemoveLeftovers begins to clear away the worktrees that the journal is done
// with. Until then a merge must be able to run again after a KILL. It returns
// what the removals that have ended since the last call have to say.
func (h *Host) RemoveLeftovers() (notices []string) {
	if repo, list := h.workspace.Repo, h.leftovers; len(list) > 0 && repo != nil {
		done := make(chan []string, 1)
		h.leftovers, h.removals = nil, append(h.removals, done)
		go func() { done <- removeAll(repo, h.run, list) }()
	}
	for len(h.removals) > 0 && len(h.removals[0]) > 0 {
		notices, h.removals = append(notices, <-h.removals[0]...), h.removals[1:]
	}
	return notices
}

// AwaitRemovals is RemoveLeftovers that waits for them all.
func (h *Host) AwaitRemovals() []string {
	notices := h.RemoveLeftovers()
	for _, done := range h.removals {
		notices = append(notices, <-done...)
	}
	h.removals = nil
	return notices
}

func removeAll(repo *git.Repo, run workspace.Run, list []leftover) (notices []string) {
	for _, l := range list {
		notices = append(notices, l.remove(repo, run))
	}
	return slices.DeleteFunc(notices, func(notice string) bool { return notice == "" })
}

func (l leftover) remove(repo *git.Repo, run workspace.Run) (notice string) {
	// If the work is merged, whatever is saved on the ref is only litter.
	ref := run.Refs() + "/left-in-" + path.Base(l.scope)
	if l.item != "" {
		ref = run.Refs() + "/replaced-" + path.Base(l.scope)
	}
	switch saved, err := workcopy.Remove(repo, run.ItemBranch(l.scope), git.RemoveOptions{Force: true, Ref: ref}); {
	case err != nil:
		return fmt.Sprintf("the worktree of %s could not be removed: %v", run.ItemBranch(l.scope), err)
	case saved && l.item != "":
		return fmt.Sprintf("the earlier attempt at item %s is saved on %s, and its worktree is removed", l.item, ref)
	}
	return ""
}

// RemoveLeftoversOf clears up for a run that was killed before it could.
func RemoveLeftoversOf(w *workspace.Workspace, run workspace.Run) (notices []string) {
	if trees, _ := w.ItemWorktrees(run); len(trees) == 0 || run.Rewinding() != nil {
		return nil
	}
	var player journal.Player
	h := New(w, run, &player, nil)
	if _, err := player.Replay(run.Journal(), h.Observe); err != nil {
		return nil
	}
	return h.AwaitRemovals()
}
