package stand

import (
	"cmp"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/sys/git"
)

// Obstacle returns the state of a working tree that keeps a workflow from starting there, or nil.
func Obstacle(repo *git.Repo, w *hats.Workflow) error {
	if repo == nil {
		return nil
	}
	if err := repo.Unfinished(); err != nil && !Lenient(w) {
		return err
	}
	return cmp.Or(repo.Borrowed(), repo.Locked())
}

// Settings checks that git is set up for a workflow's commits, if it makes any.
func Settings(repo *git.Repo, w *hats.Workflow) (warning string, err error) {
	if repo == nil || !Commits(w) {
		return "", nil
	}
	if !repo.HasIdentity() {
		warning = "git knows no name for you, so the author of this run's commits is ralph; set user.name and user.email with `git config`"
	}
	return warning, repo.CannotSign()
}
