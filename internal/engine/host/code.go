package host

import (
	"fmt"
	"slices"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/job"
)

// notePapers keeps what a command has said of the files that are no part of the work.
func (h *Host) notePapers(j eventloop.Job) {
	if papers := job.Papers(h.run.Dir, j.ID); papers != nil {
		h.scopes[j.Scope].papers = papers
	}
}

// codeAfter returns the [eventloop.Finished.Code] of a turn that changed these paths.
func (h *Host) codeAfter(t endedTurn, changed []string) string {
	tree := h.tree(t.turn.Worktree)
	if tree.repo != nil {
		if papers, err := tree.repo.Globs(h.scopes[t.turn.Scope].papers); err == nil {
			changed = slices.DeleteFunc(slices.Clone(changed), papers.Match)
		}
	}
	switch {
	case len(changed) == 0 && t.Failure != nil:
		return ""
	case len(changed) == 0:
		return eventloop.SameCode
	case tree.repo == nil:
		return fmt.Sprintf("%x", tree.listing)
	}
	return tree.last.Tree
}
