package git

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lists"
)

// Work is the part of a working tree's changes that a helper acts on. The zero
// Work is all that is uncommitted in the workspace.
type Work struct {
	// Base is the snapshot that the work began from.
	Base string
	// Changed lists the paths of the work. With All set, every path that
	// differs from Base belongs to it.
	Changed []string
	All     bool
	// Theirs lists the user's own uncommitted paths.
	Theirs []string
	// Meanwhile lists the times since Base in which the user changed the tree.
	Meanwhile []Span
	// Except holds globs to leave out.
	Except []string
}

// picker returns the test of whether a path belongs to the work.
func (r *Repo) picker(w Work) (func(path string) bool, error) {
	except, err := r.Globs(w.Except)
	// With its folders, the list also names the submodules that hold its files.
	changed := withParents(slices.Values(w.Changed))
	return func(path string) bool {
		if w.Base == "" {
			return strings.HasPrefix(path, r.Prefix) && !except.Match(path)
		}
		return (w.All || changed[path]) && !except.Match(path)
	}, err
}

// pendingWork returns the uncommitted paths that pick accepts: those that can be
// staged, and the other repositories that have uncommitted work inside.
func (r *Repo) pendingWork(pick func(string) bool) (paths, nested []string, err error) {
	all, err := r.uncommittedWork()
	if err != nil {
		return nil, nil, err
	}
	for _, path := range lists.Filter(all, pick) {
		if !r.hasRepository(path) {
			paths = append(paths, path)
			continue
		}
		submodule, clean := r.inspectNested(path)
		if submodule {
			paths = append(paths, path)
		}
		if !submodule || !clean {
			nested = append(nested, path)
		}
	}
	return paths, nested, nil
}

func (r *Repo) inspectNested(path string) (submodule, clean bool) {
	listed, _ := r.git("ls-files", "--stage", "--", ":(literal)"+path).output()
	status, err := gitIn(r.abs(path), "status", "--porcelain").output()
	return strings.HasPrefix(listed, modeSubmodule), err == nil && status == ""
}

// uncommittedChanges returns how the picked paths differ from HEAD as git
// would commit them.
func (r *Repo) uncommittedChanges(head string, pick func(string) bool) ([]change, error) {
	paths, _, err := r.pendingWork(pick)
	if err != nil {
		return nil, err
	}
	tree, err := r.indexedTree(func(x scratchIndex) error { return cmp.Or(x.load(head), x.stage(paths)) })
	if err != nil {
		return nil, err
	}
	return r.changes(head, tree)
}

// since returns the start of the work, and a new snapshot that follows from it.
func (r *Repo) since(w Work) (then start, now Snapshot, err error) {
	if then, err = r.startOf(w); err == nil {
		now, err = r.Capture(then.Commit)
	}
	return then, now, err
}
