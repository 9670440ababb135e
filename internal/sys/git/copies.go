package git

import (
	"cmp"
	"slices"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/lists"
)

// A copied file is one that a worktree got from its parent's disk, not from git.
type copied struct {
	// Content identifies the bytes that were copied.
	Content string
	// Tracked marks the user's uncommitted version of a tracked file.
	Tracked bool
}

// fillWorktree gives a new worktree all that its commit lacks. It returns the files
// that git then sees as changes there.
func (r *Repo) fillWorktree(tree *Repo, globs []string, furnish Furnisher) (map[string]copied, error) {
	if err := r.fillSubmodules(tree); err != nil {
		return nil, err
	}
	count, err := r.copyInto(tree, globs, everything)
	changed := false
	if err == nil && furnish != nil {
		changed, err = furnish(tree, globs)
	}
	if err != nil || count == 0 && !changed {
		return nil, err
	}
	return tree.copiesBeside(nil)
}

// copiesBeside takes for copies all the uncommitted files but those named.
func (r *Repo) copiesBeside(own []string) (map[string]copied, error) {
	tracked, err := r.staged()
	if err != nil {
		return nil, err
	}
	paths, err := r.Uncommitted()
	copies := map[string]copied{}
	for _, path := range slices.DeleteFunc(paths, newPathSet(own).has) {
		copies[path] = copied{r.FingerprintAt(path), tracked[path].exists()}
	}
	return copies, err
}

// fillScratch copies only what is missing: a check may need an uncommitted
// file, but must see the commit's own version of any other.
func (r *Repo) fillScratch(scratch *Repo, globs []string) error {
	if err := r.fillSubmodules(scratch); err != nil {
		return err
	}
	_, err := r.copyInto(scratch, globs, func(path string) bool { return !files.Exists(scratch.abs(path)) })
	return err
}

// copyInto copies the files that match the globs and that pick accepts.
func (r *Repo) copyInto(tree *Repo, globs []string, pick func(string) bool) (count int, err error) {
	paths, err := r.globbed(globs)
	for _, path := range lists.Filter(paths, pick) {
		if err := files.CopyAcross(r.Top, tree.Top, path); err != nil {
			return count, err
		}
		count++
	}
	return count, err
}

// globbed lists the files that match the globs and are not ignored, outside any other worktree.
func (r *Repo) globbed(globs []string) ([]string, error) {
	set, err := r.Globs(globs)
	if err != nil || len(set) == 0 {
		return nil, err
	}
	others, err := r.innerWorktrees()
	if err != nil {
		return nil, err
	}
	walker, err := r.newWalker(nil)
	if err != nil {
		return nil, err
	}
	found, err := walker.list()
	if err != nil {
		return nil, err
	}
	return lists.Filter(found.files, func(path string) bool { return set.Match(path) && !others.covers(path) }), nil
}

// isCopy reports whether a path of this worktree is a copy and no work of its
// own: one that git did not track, or a tracked one that is still as it came.
func (r *Repo) isCopy(o origin, path string) bool {
	c, ok := o.Copies[path]
	return ok && (!c.Tracked || c.Content == r.FingerprintAt(path))
}

// uncommittedWork is Uncommitted without the copies.
func (r *Repo) uncommittedWork() ([]string, error) {
	o, _, err := originOf(r.GitDir).read()
	if err != nil {
		return nil, err
	}
	paths, err := r.Uncommitted()
	return lists.Filter(paths, func(path string) bool { return !r.isCopy(o, path) }), err
}

// UncommitCopies takes out of HEAD, by a new commit, the untracked files that this
// worktree was given and that somebody has committed since. They stay on disk.
func (r *Repo) UncommitCopies(message string) error {
	o, _, err := originOf(r.GitDir).read()
	if err != nil || len(o.Copies) == 0 {
		return err
	}
	return r.changing(func() error {
		committed, err := r.entries("HEAD")
		var removals []change
		for path, c := range o.Copies {
			if !c.Tracked && committed[path].exists() {
				removals = append(removals, change{path: path})
			}
		}
		if err != nil || len(removals) == 0 {
			return err
		}
		err = r.withIndex(func(x scratchIndex) error {
			if err := cmp.Or(x.load("HEAD"), x.set(removals)); err != nil {
				return err
			}
			return x.commit(message).run()
		})
		if err != nil {
			return err
		}
		return r.matchIndex("HEAD", pathsOf(removals))
	})
}
