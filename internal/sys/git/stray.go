package git

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
)

// A Stray is a worktree of ralph's that this repository has lost touch with,
// because the project was moved or copied.
type Stray struct {
	Worktree
	// Found is where its files are. If Shared, they are the original's, of
	// which this repository is a copy, and must stay as they are.
	Found  string
	Shared bool
}

// Strays lists them. A worktree whose folder was deleted is none.
func (r *Repo) Strays() (strays []Stray, err error) {
	list, err := r.Worktrees()
	for _, w := range list {
		if w.Branch == "" || w.origin.Leaving || w.Present() {
			continue
		}
		if moved := r.movedTo(w); moved != "" {
			strays = append(strays, Stray{w, moved, false})
		} else if r.anothers(w.Path) {
			strays = append(strays, Stray{w, w.Path, true})
		}
	}
	return strays, err
}

// movedTo looks for a worktree's folder where it was, and wherever a move of
// the checkout, or of the folder above it, would have taken it.
func (r *Repo) movedTo(w Worktree) string {
	candidates := []string{w.Path}
	for tail, more := w.Path, true; more; _, tail, more = strings.Cut(tail, "/") {
		candidates = append(candidates, r.abs(tail), filepath.Join(filepath.Dir(r.Top), tail))
	}
	for _, path := range candidates {
		if filepath.Base(LinkedDir(path)) == filepath.Base(w.GitDir) && !r.anothers(path) {
			return path
		}
	}
	return ""
}

// MovedFrom reports that a folder, once in one of the repository's working
// trees, no longer is. It returns the top of the main one.
func (r *Repo) MovedFrom(dir string) (top string, moved bool) {
	if filepath.Base(r.CommonDir) != ".git" {
		return "", false
	}
	dir, top = TopOf(dir), filepath.Dir(r.CommonDir)
	return top, dir != top && !strings.HasPrefix(LinkedDir(dir), r.CommonDir+"/")
}

// TopOf returns the top of the working tree that holds dir, without asking git.
func TopOf(dir string) string {
	for dir != filepath.Dir(dir) && !files.Exists(filepath.Join(dir, ".git")) {
		dir = filepath.Dir(dir)
	}
	return dir
}

// anothers reports whether the folder is a working worktree of another repository.
func (r *Repo) anothers(path string) bool {
	gitDir := LinkedDir(path)
	return gitDir != "" && !strings.HasPrefix(gitDir, r.CommonDir+"/") && folderOf(gitDir) == path
}

// folderOf returns the folder that a linked worktree's git directory names, or "".
func folderOf(gitDir string) string {
	link, _ := os.ReadFile(filepath.Join(gitDir, "gitdir"))
	if len(link) == 0 {
		return ""
	}
	return files.From(gitDir, filepath.Dir(strings.TrimSpace(string(link))))
}

// Reattach makes the folder at path the stray's own. If fill is not nil, it
// first fills that folder, which must be new.
func (r *Repo) Reattach(s Stray, path string, fill func() error) error {
	if fill != nil {
		folder, err := r.claimEmpty(path)
		if err != nil {
			return err
		}
		if err = locked(r.CommonDir, "worktrees", func() error { return r.makeFolder(path) }); err == nil {
			err = fill()
		}
		if err != nil {
			return errors.Join(err, folder.discard())
		}
		folder.keep()
	}
	if err := files.Replace(filepath.Join(s.GitDir, "gitdir"), []byte(path+"/.git\n"), 0o644); err != nil {
		return err
	}
	return files.Replace(filepath.Join(path, ".git"), []byte("gitdir: "+s.GitDir+"\n"), 0o644)
}
