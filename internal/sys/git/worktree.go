package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
)

// errNoWorktree is a path at which AddWorktree has made nothing.
var errNoWorktree = errors.New("not a worktree of ralph's")

// A Worktree is a linked working tree of the repository.
type Worktree struct {
	Path, GitDir string
	// Branch is the one that AddWorktree made, and "" in any other worktree.
	Branch string

	origin origin
}

// An origin is what a worktree was made from. It is written last, so a
// worktree that has one is whole.
type origin struct {
	Branch string
	Base   string
	Copy   []string
	// Copies holds the copied files that differ from Base, by path.
	Copies map[string]copied
	// Merges holds the last merge known to have happened, then the last one begun.
	Merges []mergeRecord
}

func originOf(gitDir string) note[origin] { return noteIn[origin](gitDir, "origin") }

// Worktrees lists the linked worktrees, those whose folder has gone included.
func (r *Repo) Worktrees() ([]Worktree, error) {
	root := filepath.Join(r.CommonDir, "worktrees")
	entries, err := os.ReadDir(root)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	var list []Worktree
	for _, e := range entries {
		w := Worktree{GitDir: filepath.Join(root, e.Name())}
		link, err := os.ReadFile(filepath.Join(w.GitDir, "gitdir"))
		if err != nil || len(link) == 0 {
			continue
		}
		w.Path = files.From(w.GitDir, filepath.Dir(strings.TrimSpace(string(link))))
		if w.origin, _, err = originOf(w.GitDir).read(); err != nil {
			return nil, err
		}
		w.Branch = w.origin.Branch
		list = append(list, w)
	}
	return list, nil
}

// innerWorktrees returns the linked worktrees that lie inside this one.
func (r *Repo) innerWorktrees() (pathSet, error) {
	list, err := r.Worktrees()
	inner := pathSet{}
	for _, w := range list {
		if path, ok := strings.CutPrefix(w.Path, r.Top+"/"); ok {
			inner[path] = true
		}
	}
	return inner, err
}

func (r *Repo) findWorktree(path string) (Worktree, error) {
	path = realPath(path)
	list, err := r.Worktrees()
	if err != nil {
		return Worktree{}, err
	}
	at := slices.IndexFunc(list, func(w Worktree) bool { return w.Path == path && w.Branch != "" })
	if at < 0 {
		return Worktree{}, fmt.Errorf("%s is %w", path, errNoWorktree)
	}
	return list[at], nil
}

// realPath spells a path as git does, whether or not it exists.
func realPath(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
}

func (w Worktree) present() bool { return exists(filepath.Join(w.Path, ".git")) }

// AddWorktree makes a worktree at path, on a new branch from HEAD, and copies
// into it the files that match the copy globs, ignored or not. The Repo that it
// returns has the same Prefix. Repeated, it returns the worktree as it stands;
// if the folder has been deleted, it is made again from the branch.
func (r *Repo) AddWorktree(path, branch string, copyGlobs []string) (*Repo, error) {
	w, err := r.findWorktree(path)
	switch {
	case err == nil && w.present() && !r.making(w.Path).exists():
		return r.openWorktree(w.Path)
	case err != nil && !errors.Is(err, errNoWorktree):
		return nil, err
	}
	if r.git("check-ref-format", branchRefs+branch).run() != nil {
		return nil, fmt.Errorf("%q cannot be the name of a branch", branch)
	}
	if w.Branch == "" {
		w = Worktree{Path: realPath(path), origin: origin{Branch: branch, Copy: copyGlobs}}
	}
	if err := r.claimFolder(w.Path); err != nil {
		return nil, err
	}
	tree, err := r.buildWorktree(w)
	if err != nil {
		return nil, fmt.Errorf("making the worktree %s: %w", w.Path, err)
	}
	r.making(w.Path).remove()
	return tree, nil
}

// making marks a folder as ralph's to wipe: it is being made or removed.
func (r *Repo) making(path string) note[string] {
	return noteIn[string](r.CommonDir, "making-"+r.objects.id("blob", []byte(path)))
}

func (r *Repo) claimFolder(path string) error {
	if entries, _ := os.ReadDir(path); len(entries) > 0 && !r.making(path).exists() {
		return fmt.Errorf("cannot make a worktree at %s: the folder is not empty", path)
	}
	if err := r.making(path).write(path); err != nil {
		return err
	}
	return r.wipeWorktree(path)
}

// wipeWorktree does not ask git, which cannot remove what it left half made.
func (r *Repo) wipeWorktree(path string) error {
	if err := RemoveTree(path); err != nil {
		return err
	}
	return locked(r.CommonDir, "worktrees", func() error {
		list, err := r.Worktrees()
		for _, w := range list {
			if w.Path == path {
				err = errors.Join(err, os.RemoveAll(w.GitDir))
			}
		}
		return err
	})
}

// RemoveTree is [os.RemoveAll] that also removes read-only folders, such as a module cache.
func RemoveTree(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(dir string, e fs.DirEntry, err error) error {
		if err == nil && e.IsDir() {
			return os.Chmod(dir, 0o700)
		}
		return err
	})
	return os.RemoveAll(path)
}

func (r *Repo) buildWorktree(w Worktree) (*Repo, error) {
	head, err := r.Head()
	if err != nil {
		return nil, err
	}
	ref := branchRefs + w.origin.Branch
	tip, err := r.Resolve(ref)
	if err != nil {
		return nil, err
	}
	if tip == "" {
		tip, w.origin.Base = head, head
		if err := r.createBranch(ref, head); err != nil {
			return nil, err
		}
	}
	tree, err := r.checkOutAt(w.Path, tip)
	if err != nil {
		return nil, err
	}
	if err := tree.git("symbolic-ref", "HEAD", ref).run(); err != nil {
		return nil, err
	}
	if w.origin.Copies, err = r.copyInto(tree, w.origin.Copy, everything); err != nil {
		return nil, err
	}
	return tree, originOf(tree.GitDir).write(w.origin)
}

func (r *Repo) createBranch(ref, commit string) error {
	// Nobody else writes a branch that does not exist yet: a lock is a leftover.
	os.Remove(filepath.Join(r.CommonDir, ref+".lock"))
	if commit == "" {
		return nil
	}
	return r.git("update-ref", "-m", "ralph: new worktree", ref, commit, "").run()
}

// checkOutAt makes a worktree with a detached HEAD.
func (r *Repo) checkOutAt(path, commit string) (tree *Repo, err error) {
	if commit == "" {
		if commit, err = r.commitOf(nil); err != nil {
			return nil, err
		}
	}
	// Two of these at once trip over each other's half-written files.
	err = locked(r.CommonDir, "worktrees", r.git("worktree", "add", "-q", "--detach", "--no-checkout", path, commit).run)
	if err != nil {
		return nil, err
	}
	if tree, err = r.openWorktree(path); err != nil {
		return nil, err
	}
	if err := tree.git("read-tree", "--reset", "-u", "--no-recurse-submodules", commit).run(); err != nil {
		return nil, err
	}
	return tree, os.MkdirAll(tree.Workspace(), 0o777)
}

func (r *Repo) openWorktree(path string) (*Repo, error) {
	tree, err := Open(path)
	if err != nil {
		return nil, err
	}
	tree.Prefix = r.Prefix
	return tree, nil
}
