package workcopy

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/plain"
)

// brought lists the ignored paths that were copied into each repository of a copy.
type brought map[*git.Repo][]string

// furnish gives a new worktree its record and the ignored files that it is to have.
func (m Maker) furnish(tree *git.Repo, globs []string) (brought, error) {
	if err := m.writeRecord(tree); err != nil {
		return nil, err
	}
	all := brought{}
	return all, m.bring(m.From, tree, tree.Top, globs, all)
}

// bring copies the ignored files of one repository, and then of its submodules.
func (m Maker) bring(from, to *git.Repo, top string, globs []string, all brought) error {
	chosen, err := m.choose(from, globs)
	if err != nil {
		return err
	}
	skip := func(name string) bool { return chosen.except.Match(name) || m.withholds(name) }
	if err := newCopier(m.From.Top, top, skip).copyAll(chosen.paths); err != nil {
		return fmt.Errorf("copying ignored files (`worktree.copy: ['!GLOB']` leaves some out): %w", err)
	}
	for _, name := range chosen.paths {
		inner, _ := files.Below(to.Top, filepath.Join(top, name))
		all[to] = append(all[to], inner)
	}
	submodules, err := to.Submodules()
	for _, path := range submodules {
		source, sourceErr := git.Open(filepath.Join(from.Top, path))
		clone, cloneErr := git.Open(filepath.Join(to.Top, path))
		if err := errors.Join(sourceErr, cloneErr); err != nil {
			return err
		}
		if err := m.bring(source, clone, top, globs, all); err != nil {
			return err
		}
	}
	return err
}

// keepIgnored sees to it that no snapshot or commit in the copy takes them up.
func (b brought) keepIgnored() (err error) {
	for repo, paths := range b {
		err = errors.Join(err, repo.KeepIgnored(paths))
	}
	return err
}

func owedFile(gitDir string) string { return filepath.Join(gitDir, "ralph-setup-owed") }

// CatchUp runs the setup of the copy on a branch, if that was left for later.
func (m Maker) CatchUp(ctx context.Context, branch string) error {
	w, found := m.From.WorktreeOn(branch)
	if !found || !w.Present() || !files.Exists(owedFile(w.GitDir)) {
		return nil
	}
	tree, err := git.Open(filepath.Join(w.Path, m.From.Prefix))
	if err != nil {
		return err
	}
	if err := tree.Refurnish(func() error { return m.setUp(ctx, tree) }); err != nil {
		return err
	}
	return os.Remove(owedFile(w.GitDir))
}

const setupTimeout = 30 * time.Minute

func (m Maker) setUp(ctx context.Context, tree *git.Repo) error {
	if m.Settings.Setup == "" {
		return nil
	}
	dir := tree.Workspace()
	result := proc.Run(ctx, proc.Spec{
		Argv: proc.Shell(m.Settings.Setup), Dir: dir, MergeStderr: true, Timeout: setupTimeout, RecordDir: m.RecordDir,
		Env: append(Environ(dir, m.environ()), "PWD="+dir, "RALPH_WORKSPACE_ROOT="+dir, "RALPH_CHECKOUT="+m.From.Workspace()),
	})
	if err := context.Cause(ctx); err != nil || result.OK() {
		return err
	}
	return errors.New(strings.TrimSpace(fmt.Sprintf("worktree.setup (`%s`) %s\n%s", strings.TrimSpace(m.Settings.Setup), result, plain.Text(result.Tail))))
}
