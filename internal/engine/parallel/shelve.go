package parallel

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
)

// Shelve removes a worktree, and keeps its branch and its journal. Files that are
// in no commit are saved on a ref, and the documents among them, ignored or not, in [Papers].
func Shelve(ctx context.Context, w *workspace.Workspace) (Removal, error) {
	checkout, err := w.Checkout()
	if err != nil {
		return Removal{}, err
	}
	release, err := occupy(ctx, w)
	if err != nil {
		return Removal{}, err
	}
	defer release()
	if !w.Parallel.Closed() {
		if err := keepPapers(checkout, w); err != nil {
			return Removal{}, err
		}
		if err := w.SetMerge(workspace.Shelved, ""); err != nil {
			return Removal{}, err
		}
	}
	return remove(checkout, w, git.RemoveOptions{Force: true, KeepBranch: true})
}

// Papers returns the folder of a shelved worktree's plans and notes, or "" if it had none.
func Papers(w *workspace.Workspace) string {
	if !files.Exists(PapersDir(w)) {
		return ""
	}
	return PapersDir(w)
}

// PapersDir returns where that folder is, or would be.
func PapersDir(w *workspace.Workspace) string { return filepath.Join(w.State, "papers") }

// keepPapers passes over large folders, which hold dependencies or build output.
func keepPapers(checkout, w *workspace.Workspace) error {
	const largeFolder = 4 << 20
	if !w.Parallel.Present() {
		return nil
	}
	ignored, ignoredErr := w.Repo.Ignored()
	loose, err := w.Repo.Uncommitted()
	err = errors.Join(err, ignoredErr)
	for _, path := range append(ignored, loose...) {
		if top := filepath.Join(w.Repo.Top, path); !files.Exceeds(top, largeFolder) {
			err = errors.Join(err, filepath.WalkDir(top, func(file string, e fs.DirEntry, err error) error {
				if err != nil || !e.Type().IsRegular() || !files.IsMarkdown(file) {
					return nil //nolint:nilerr // what cannot be read cannot be kept
				}
				return keepPaper(checkout, w, file)
			}))
		}
	}
	return err
}

func keepPaper(checkout, w *workspace.Workspace, file string) error {
	name, err := filepath.Rel(w.Root, file)
	if err != nil || !filepath.IsLocal(name) {
		return err
	}
	text, err := os.ReadFile(file)
	if original, _ := os.ReadFile(checkout.Path(name)); err != nil || bytes.Equal(text, original) {
		return err
	}
	return files.Replace(filepath.Join(PapersDir(w), name), text, 0o644)
}
