package git

import (
	"errors"
	"fmt"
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
	// Leaving says that its work is safe, and that its removal has begun.
	Leaving bool `json:",omitempty"`
	// KeepBranch says that the branch is to outlast that removal.
	KeepBranch bool `json:",omitempty"`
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
		if w.Path = folderOf(w.GitDir); w.Path == "" {
			continue
		}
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
	path = files.RealPath(path)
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

// Present reports whether the folder is there, and is this repository's.
func (w Worktree) Present() bool { return LinkedDir(w.Path) == w.GitDir }

// LinkedDir returns the git directory that the linked worktree at top names, or "".
func LinkedDir(top string) string {
	link, _ := os.ReadFile(filepath.Join(top, ".git"))
	dir, ok := strings.CutPrefix(strings.TrimSpace(string(link)), "gitdir: ")
	if !ok {
		return ""
	}
	return files.RealPath(files.From(top, dir))
}

// WorktreeOn returns the worktree that AddWorktree made for a branch.
func (r *Repo) WorktreeOn(branch string) (w Worktree, found bool) {
	list, _ := r.Worktrees()
	if at := slices.IndexFunc(list, func(w Worktree) bool { return w.Branch == branch }); at >= 0 {
		return list[at], true
	}
	return Worktree{}, false
}

// WorktreeBranch returns the branch that AddWorktree made this tree for, or "".
func (r *Repo) WorktreeBranch() string {
	o, _, _ := originOf(r.GitDir).read()
	return o.Branch
}

// A Furnisher gives a new worktree what git does not, such as the ignored files
// that match its copy globs. It reports whether it may have changed any others.
type Furnisher func(tree *Repo, copyGlobs []string) (changed bool, err error)

// AddWorktree makes a worktree at path, on a new branch from HEAD, with its
// submodules and the uncommitted files that match the copy globs. The Repo that
// it returns has the same Prefix. Repeated, it returns the worktree as it
// stands; if the folder has been deleted, it is made again from the branch.
func (r *Repo) AddWorktree(path, branch string, copyGlobs []string, furnish Furnisher) (*Repo, error) {
	w, err := r.findWorktree(path)
	switch {
	case err == nil && w.Present() && !r.claimed(w.Path):
		return r.openWorktree(w.Path)
	case err != nil && !errors.Is(err, errNoWorktree):
		return nil, err
	case err != nil:
		w = Worktree{Path: files.RealPath(path), origin: origin{Branch: branch, Copy: copyGlobs}}
	}
	folder, err := r.claimEmpty(w.Path)
	if err != nil {
		return nil, err
	}
	w.origin.Leaving, w.origin.KeepBranch = false, false
	tree, err := r.buildWorktree(w, furnish)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("making the worktree %s: %w", w.Path, err), folder.discard(), r.dropUnusedBranch(w.origin.Branch))
	}
	folder.keep()
	return tree, nil
}

func (r *Repo) buildWorktree(w Worktree, furnish Furnisher) (*Repo, error) {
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
	if w.origin.Copies, err = r.fillWorktree(tree, w.origin.Copy, furnish); err != nil {
		return nil, err
	}
	return tree, originOf(tree.GitDir).write(w.origin)
}

// RenameWorktreeBranch gives the branch of the worktree at path another name.
func (r *Repo) RenameWorktreeBranch(path, branch string) error {
	w, err := r.findWorktree(path)
	if err != nil || w.Branch == branch {
		return err
	}
	tip, err := r.Tip(w.Branch)
	if err == nil && tip != "" {
		err = locked(r.CommonDir, "worktrees", r.git("branch", "-M", w.Branch, branch).run)
	}
	if err != nil {
		return err
	}
	w.origin.Branch = branch
	return originOf(w.GitDir).write(w.origin)
}

// checkOutAt makes a worktree with a detached HEAD, in a folder that is claimed.
func (r *Repo) checkOutAt(path, commit string) (tree *Repo, err error) {
	if commit == "" {
		if commit, err = r.commitOf(nil); err != nil {
			return nil, err
		}
	}
	// Two of these at once trip over each other's half-written files.
	err = locked(r.CommonDir, "worktrees", func() error {
		if err := r.makeFolder(path); err != nil {
			return err
		}
		return r.git("worktree", "add", "-q", "--detach", "--no-checkout", path, commit).run()
	})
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
	tree := *r
	if tree.Top, tree.GitDir = path, LinkedDir(path); tree.GitDir == "" {
		return nil, fmt.Errorf("%s is %w", path, errNoWorktree)
	}
	return &tree, nil
}
