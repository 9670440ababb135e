// Package git is all that ralph does to a repository: snapshots of the working
// tree, undoing what a turn may not do, commits, and worktrees and their merges.
//
// A [Snapshotter] records the tree without an index. [Repo.Judge], [Repo.Lost] and
// [Repo.Rewind] compare and restore its snapshots. A [Work] says which changes
// [Repo.Commit] and [Repo.SetAside] take. [Repo.AddWorktree] and [Repo.Merge] are
// the ends of a worktree's life. A run leaves through a [Sieve] and a [Crate], and
// comes in through a [Quarantine] as an [Arrival].
//
// Paths are relative to the top of the working tree, with slashes. Globs are
// relative to the folder that was opened. No call can be cancelled, because git
// stopped half way is worse than git waited for, short of [Hurry]; and each call
// may be repeated after ralph was killed in the middle of it.
package git

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/glob"
)

// ErrNotRepository is what Open returns outside a working tree, or without git.
var ErrNotRepository = errors.New("not in a git repository")

// A Repo is one working tree of a repository. It is safe for concurrent use.
type Repo struct {
	// Top, GitDir and CommonDir are absolute. The last two differ in a linked worktree.
	Top, GitDir, CommonDir string
	// Prefix is the folder that was opened, below Top: "" or "a/b/".
	Prefix string

	objects objectStore
	// env is for every git that it starts.
	env []string
}

// Open finds the working tree that holds dir.
func Open(dir string) (*Repo, error) {
	out, err := gitIn(dir, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir",
		"--show-prefix", "--show-object-format").withEnv("LC_ALL=C").line()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("%w: git is not installed", ErrNotRepository)
	case exited(err, 128) && (strings.Contains(err.Error(), "not a git repository") || strings.Contains(err.Error(), "work tree")):
		return nil, ErrNotRepository
	case err != nil:
		return nil, err
	}
	lines := strings.Split(out, "\n")
	if len(lines) != 5 {
		return nil, fmt.Errorf("ralph needs git 2.31 or later, and no line break in the path %q", dir)
	}
	return &Repo{
		Top: lines[0], GitDir: lines[1], CommonDir: lines[2], Prefix: lines[3],
		objects: objectStore{dir: filepath.Join(lines[2], "objects"), format: lines[4]},
	}, nil
}

// Init makes dir a repository, as `git init` does.
func Init(dir string) (*Repo, error) {
	if err := gitIn(dir, "init", "-q").run(); err != nil {
		return nil, err
	}
	return Open(dir)
}

// Workspace returns the folder that was opened.
func (r *Repo) Workspace() string { return r.abs(r.Prefix) }

func (r *Repo) abs(path string) string { return filepath.Join(r.Top, path) }

// Globs anchors patterns that are relative to the workspace.
func (r *Repo) Globs(patterns []string) (glob.Set, error) { return glob.New(r.Prefix, patterns) }

// Uncommitted returns the staged, dirty and untracked paths, sorted. A
// submodule or nested repository counts as one path.
func (r *Repo) Uncommitted() ([]string, error) { return r.status("none") }

func (r *Repo) status(ignoreSubmodules string) ([]string, error) {
	records, err := r.git("status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules="+ignoreSubmodules).records()
	for i, record := range records {
		records[i] = strings.TrimSuffix(record[len("XY "):], "/")
	}
	return sortedSet(records), err
}

// Relative spells an absolute path relative to the workspace, as Globs wants it.
func (r *Repo) Relative(path string) string {
	if !filepath.IsAbs(path) {
		return path
	}
	relative, _ := filepath.Rel(r.Workspace(), files.RealPath(path))
	return relative
}
