// Package workcopy is the one way to make a working copy of a project, and to
// remove one. A copy is a git worktree that has what git does not bring: the
// dependencies, the env files, the submodules and the hooks. It runs its own
// code, and no write in it reaches the files that it was made from.
//
// A copy on a branch lasts until it is removed, and is known by that branch. A
// throwaway one lasts until it is closed. [git.Repo.Sweep] clears up after a crash.
package workcopy

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/sys/git"
)

// A Maker makes copies of one working tree. It is safe for concurrent use.
type Maker struct {
	// From is the checkout, or a copy of it.
	From     *git.Repo
	Settings hats.Worktree
	// NoSecrets leaves out env files and others that hold credentials,
	// whatever the settings say.
	NoSecrets bool
	// AllIgnored gives a copy every ignored file but the largest folders.
	AllIgnored bool
	// Environ is the setup command's environment, or nil for this process's.
	// RecordDir is its proc.Spec's.
	Environ   []string
	RecordDir string
	// Supply, if set, adds files of the caller's to a new copy on a branch. Like
	// those that the globs bring, they are no work of the copy's.
	Supply func(tree *git.Repo) error
	// Later leaves a new copy on a branch without its setup, until [Maker.CatchUp].
	Later bool
}

// Open returns the copy on a branch. If there is none it makes one from HEAD,
// in a folder of that name, with the uncommitted files that match the globs.
func (m Maker) Open(ctx context.Context, name, branch string, globs []string) (*git.Repo, error) {
	path, err := m.pathOf(name, branch)
	if err != nil {
		return nil, err
	}
	return m.From.AddWorktree(path, branch, globs, func(tree *git.Repo, globs []string) (bool, error) {
		brought, err := m.furnish(tree, globs)
		if err == nil {
			err = brought.keepIgnored()
		}
		if err == nil && m.Supply != nil {
			err = m.Supply(tree)
		}
		if err != nil {
			return false, err
		}
		if m.Later {
			return m.Supply != nil, os.WriteFile(owedFile(tree.GitDir), nil, 0o600)
		}
		return m.Settings.Setup != "" || m.Supply != nil, m.setUp(ctx, tree)
	})
}

func (m Maker) pathOf(name, branch string) (string, error) {
	if w, found := m.From.WorktreeOn(branch); found {
		return w.Path, nil
	}
	return m.Place(name)
}

// Throwaway makes a copy of a commit or a tree, on no branch, with those
// uncommitted files that match the globs and that it lacks. The caller closes it.
func (m Maker) Throwaway(ctx context.Context, rev string, globs ...string) (*git.Scratch, error) {
	path, err := m.Place(throwawayName())
	if err != nil {
		return nil, err
	}
	scratch, err := m.From.AddScratch(path, rev, globs)
	if err != nil {
		return nil, err
	}
	if err := m.prepare(ctx, scratch.Repo, globs); err != nil {
		return nil, errors.Join(err, scratch.Close())
	}
	return scratch, nil
}

func (m Maker) prepare(ctx context.Context, scratch *git.Repo, globs []string) error {
	if _, err := m.furnish(scratch, globs); err != nil {
		return err
	}
	return m.setUp(ctx, scratch)
}

// Merge is [git.Repo.Merge] for the copy on a branch. If check is not nil, it
// gets the workspace of a throwaway copy of the result.
func (m Maker) Merge(ctx context.Context, branch string, check func(dir string) error, shared ...string) (git.Merged, error) {
	w, found := m.From.WorktreeOn(branch)
	if !found {
		return git.Merged{}, fmt.Errorf("the branch %s has no worktree of ralph's", branch)
	}
	if check == nil {
		return m.From.Merge(w.Path, nil, shared...)
	}
	return m.From.Merge(w.Path, func(scratch *git.Repo, globs []string) error {
		if err := m.prepare(ctx, scratch, globs); err != nil {
			return err
		}
		if err := check(scratch.Workspace()); err != nil {
			return fmt.Errorf("%w%s", err, m.dependencyHint(scratch))
		}
		return nil
	}, shared...)
}

// Remove is [git.Repo.RemoveWorktree] for the copy on a branch, if there is one.
func Remove(repo *git.Repo, branch string, options git.RemoveOptions) (saved bool, err error) {
	w, found := repo.WorktreeOn(branch)
	if !found {
		return false, nil
	}
	return repo.RemoveWorktree(w.Path, options)
}

func (m Maker) environ() []string {
	if m.Environ == nil {
		return os.Environ()
	}
	return m.Environ
}
