package parallel

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/copycheck"
	"github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
)

// A Named worktree has its name and its first commit settled beforehand, and
// its branch outlasts it.
type Named struct {
	Name string
	// From is where its branch begins.
	From     string
	Workflow *hats.Workflow
	// Objective tells what else the run reads. Spec is written over the branch's files.
	Objective hats.RunInfo
	Spec      queue.Spec
}

// Check refuses if the project's checks pass in the checkout and fail in a copy.
// It runs nothing in the checkout.
func (n Named) Check(ctx context.Context, checkout *workspace.Workspace) error {
	return checkCopy(ctx, checkout, n.Workflow, copycheck.Trial{Maker: makerOf(checkout, n.Workflow), Globs: needs(checkout.Root, n.Workflow, n.Objective)})
}

// Open returns the worktree's workspace. It makes whatever is not there: for the
// first time, after a KILL, or after [Shelve].
func (n Named) Open(ctx context.Context, checkout *workspace.Workspace) (*workspace.Workspace, error) {
	if _, err := checkout.ClaimParallel(n.Name, ""); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	old := checkout.ParallelNamed(n.Name)
	if old == nil {
		// A KILL came between the claim and its record.
		if err := checkout.UnclaimParallel(&workspace.Parallel{Name: n.Name}); err != nil {
			return nil, err
		}
		return n.Open(ctx, checkout)
	}
	branch := old.Parallel.Branch()
	if err := errors.Join(checkout.HideRuntimeFiles(), checkout.Repo.Sweep()); err != nil {
		return nil, err
	}
	if err := checkout.Repo.EnsureBranch(branch, n.From); err != nil {
		return nil, err
	}
	maker := makerOf(checkout, n.Workflow)
	maker.Supply = func(tree *git.Repo) error { return n.supply(checkout.Root, PapersDir(old), tree.Workspace()) }
	tree, err := maker.Open(ctx, n.Name, branch, nil)
	if err != nil {
		return nil, err
	}
	w, err := workspace.Open(tree.Workspace())
	if err == nil && w.Parallel.Closed() {
		err = w.SetMerge("", "")
	}
	return w, err
}

// supply brings from the checkout only what the branch lacks, since the branch
// may be ahead of it. Papers come last: they may be the spec, with its ticks.
func (n Named) supply(checkout, papers, root string) error {
	if err := Write(root, n.Spec); err != nil {
		return err
	}
	for _, name := range append(needs(checkout, n.Workflow, n.Objective), beside(checkout, n.Objective)...) {
		from, to := filepath.Join(checkout, name), filepath.Join(root, name)
		if info, err := os.Stat(from); err == nil && info.Mode().IsRegular() && !files.Exists(to) {
			if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o777), files.Clone(from, to, info.Mode().Perm())); err != nil {
				return err
			}
		}
	}
	if !files.Exists(papers) {
		return nil
	}
	return files.CopyTree(papers, root, func(string) bool { return false })
}

// Write puts files below a folder, over any that are there. It follows no link out of the folder,
// but for one on the way to [queue.OutsideSpecs], where no file is the user's.
func Write(dir string, all queue.Spec) error {
	for _, file := range all {
		if !filepath.IsLocal(file.Path) {
			return fmt.Errorf("the file %s would lie outside the project", file.Path)
		} else if err := writeBelow(dir, file); err != nil {
			return fmt.Errorf("cannot give the copy its own %s: %w", file.Path, err)
		}
	}
	return nil
}

func writeBelow(dir string, file queue.File) error {
	if rest, inside := files.Below(queue.OutsideSpecs, file.Path); inside {
		dir, file.Path = filepath.Join(dir, queue.OutsideSpecs), rest
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return writeOver(root, file)
}

func writeOver(root *os.Root, file queue.File) error {
	if old, err := os.ReadFile(filepath.Join(root.Name(), file.Path)); err == nil && bytes.Equal(old, file.Data) {
		return nil
	}
	mode := os.FileMode(0o644)
	if file.Executable {
		mode = 0o755
	}
	if err := cmp.Or(root.MkdirAll(filepath.Dir(file.Path), 0o777), root.RemoveAll(file.Path)); err != nil {
		return err
	}
	return root.WriteFile(file.Path, file.Data, mode)
}
