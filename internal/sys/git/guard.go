package git

import (
	"slices"

	"github.com/ralph/ralph/internal/text/lists"
)

// Limits say which paths a turn may change.
type Limits struct {
	// Writes holds the globs that may change: nil is anything, empty is nothing.
	Writes []string
	// Protect holds the globs that may not. To cover ignored files, the
	// snapshots must have been taken with the same ones.
	Protect []string
}

// A Violation is what a turn changed against its Limits.
type Violation struct {
	// Paths lists every offending path. Protected and Committed are parts of it.
	Paths, Protected, Committed []string

	after   Snapshot
	changes []change
	hidden  []string
}

// Judge returns what was changed against the limits between two snapshots, or
// nil. It alters nothing.
func (r *Repo) Judge(before, after Snapshot, limits Limits) (*Violation, error) {
	if limits.Writes == nil && len(limits.Protect) == 0 {
		return nil, nil
	}
	writes, err := r.Globs(limits.Writes)
	if err != nil {
		return nil, err
	}
	protect, err := r.Globs(limits.Protect)
	if err != nil {
		return nil, err
	}
	offends := func(path string) bool { return protect.Match(path) || limits.Writes != nil && !writes.Match(path) }
	changes, err := r.changes(before.Tree, after.Tree)
	if err != nil {
		return nil, err
	}
	changes = picked(changes, offends)
	exempt, err := r.untrackedAndIgnored(before, pathsOf(changes))
	if err != nil {
		return nil, err
	}
	v := &Violation{after: after, hidden: lists.Filter(after.Hidden, offends)}
	v.changes = lists.Filter(changes, func(c change) bool { return protect.Match(c.path) || !exempt[c.path] })
	v.Paths = sortedSet(pathsOf(v.changes), v.hidden)
	if len(v.Paths) == 0 {
		return nil, nil
	}
	committed, err := r.ChangedPaths(before.Head, after.Head)
	v.Protected, v.Committed = lists.Filter(v.Paths, protect.Match), lists.Filter(committed, newPathSet(v.Paths).covers)
	return v, err
}

// untrackedAndIgnored picks the paths that git took no notice of at a snapshot.
func (r *Repo) untrackedAndIgnored(at Snapshot, paths []string) (pathSet, error) {
	ignored, err := r.ignoredBy(at, paths)
	if err != nil || len(ignored) == 0 {
		return nil, err
	}
	tracked, err := r.entries(at.Head)
	return newPathSet(slices.DeleteFunc(paths, func(path string) bool { return !ignored[path] || tracked[path].exists() })), err
}

// Undo saves the offending state on a ref under refs/ralph/, and puts the
// offending paths back. It moves no branch and leaves the index alone.
func (r *Repo) Undo(v *Violation, ref string) (Restored, error) {
	if err := r.saveOn(ref, v.after.Tree, "ralph: changes that were not allowed", v.after.Commit); err != nil {
		return Restored{}, err
	}
	return r.undo(v.after, v.changes, v.hidden)
}
