package git

import (
	"fmt"

	"github.com/ralph/ralph/internal/text/phrase"
)

// A ConflictError is a branch that does not merge cleanly.
type ConflictError struct {
	Branch, Worktree string
	Paths            []string
}

func (e *ConflictError) Error() string {
	return fmt.Sprintf("the branch %s conflicts in %s; it is kept in %s", e.Branch, phrase.Paths(e.Paths), e.Worktree)
}

// An OverlapError is a merge that would overwrite the user's uncommitted files.
type OverlapError struct {
	Branch, Worktree string
	Paths            []string
}

func (e *OverlapError) Error() string {
	return fmt.Sprintf("the branch %s changes %s, where you have uncommitted work; it is kept in %s: commit or move yours first",
		e.Branch, phrase.Paths(e.Paths), e.Worktree)
}

// An UncommittedError is a worktree with work that is in no commit.
type UncommittedError struct {
	Branch, Worktree string
	Paths            []string
}

func (e *UncommittedError) Error() string {
	return fmt.Sprintf("the worktree %s (branch %s) has uncommitted work in %s: commit it there, or delete it",
		e.Worktree, e.Branch, phrase.Paths(e.Paths))
}

// An UnmergedError is a worktree with commits that the checkout lacks.
type UnmergedError struct {
	Branch, Worktree string
	Commits          int
}

func (e *UnmergedError) Error() string {
	return fmt.Sprintf("the worktree %s (branch %s) has unmerged commits (%d): merge them first", e.Worktree, e.Branch, e.Commits)
}

// A MixedError is a commit that would take the user's uncommitted work along.
type MixedError struct{ Paths []string }

func (e *MixedError) Error() string {
	return fmt.Sprintf("nothing was committed: both you and the run changed %s; commit that yourself, then continue", phrase.Paths(e.Paths))
}

// A RejectedError is a commit that git refused, as a rule because a hook did.
type RejectedError struct{ Output string }

func (e *RejectedError) Error() string {
	return "git or one of its hooks rejected the commit:\n" + e.Output
}
