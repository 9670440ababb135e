package git

import (
	"cmp"
	"slices"

	"github.com/ralph/ralph/internal/text/lists"
)

// Aside is what SetAside did.
type Aside struct {
	Restored
	// Ref holds the attempt. It is "" if there never was one.
	Ref string
	// Paths lists the files that were put back.
	Paths []string
	// Tangled lists those that keep some of the attempt, because the user changed the same lines.
	Tangled []string
	// Commit undoes the part of the work that had been committed, if any had.
	Commit string
}

// SetAside saves the tree on a ref under refs/ralph/, then puts the paths of the
// work back as it found them. History is never rewritten: committed work is
// undone by a new commit with the given message.
func (r *Repo) SetAside(w Work, ref, message string) (result Aside, err error) {
	pick, err := r.picker(w)
	if err != nil {
		return result, err
	}
	err = r.changing(func() (err error) {
		if w.Base == "" {
			result, err = r.setAsideUncommitted(pick, ref)
		} else {
			result, err = r.setAsideSince(w, pick, ref, message)
		}
		if err != nil {
			return err
		}
		r.pendingAside().remove()
		saved, err := r.Resolve(ref)
		if saved != "" {
			result.Ref = ref
		}
		return err
	})
	return result, err
}

func (r *Repo) pendingAside() note[string] { return noteIn[string](r.GitDir, "aside") }

// saveAttempt leaves the ref on the whole attempt when an interrupted call has
// saved it already: what is on disk now is only the rest.
func (r *Repo) saveAttempt(now Snapshot, ref string) error {
	pending, _, err := r.pendingAside().read()
	if err != nil {
		return err
	}
	const message = "ralph: an attempt that was set aside"
	if pending == ref {
		return r.saveAll(now, ref+"-resumed", message)
	}
	if err := r.saveAll(now, ref, message); err != nil {
		return err
	}
	return r.pendingAside().write(ref)
}

func (r *Repo) setAsideSince(w Work, pick func(string) bool, ref, message string) (result Aside, err error) {
	then, now, err := r.since(w)
	if err != nil {
		return result, err
	}
	reverts, err := r.changes(now.Head, then.headTree)
	if err != nil {
		return result, err
	}
	stranded, err := r.undoneOnlyInTree(w, now)
	if err != nil {
		return result, err
	}
	reverts = picked(reverts, func(path string) bool { return pick(path) || slices.Contains(stranded, path) })
	// A submodule's HEAD is not moved, so the commit that names it must stand.
	reverts = lists.Filter(reverts, func(c change) bool { return !movesSubmodule(c) })
	result.Tangled = lists.Filter(then.tangled, pick)
	if len(reverts)+len(result.Tangled) > 0 || slices.ContainsFunc(now.Changed, pick) {
		if err := r.saveAttempt(now, ref); err != nil {
			return result, err
		}
	}
	if result.Paths, result.Restored, err = r.restore(then.Snapshot, now, pick); err != nil {
		return result, err
	}
	if len(reverts) > 0 {
		if result.Commit, err = r.commitChanges(now.Head, reverts, message); err != nil {
			return result, err
		}
	}
	theirs := newPathSet(w.Theirs)
	ours := lists.Filter(w.Changed, func(path string) bool { return pick(path) && !theirs.covers(path) })
	return result, r.matchIndex(cmp.Or(result.Commit, now.Head), sortedSet(ours, pathsOf(reverts)))
}

// undoneOnlyInTree lists the paths that differ from HEAD although nobody has changed
// them: a forbidden change that was committed is undone only in the tree.
func (r *Repo) undoneOnlyInTree(w Work, now Snapshot) ([]string, error) {
	except, err := r.Globs(w.Except)
	if err != nil {
		return nil, err
	}
	uncommitted, err := r.uncommittedWork()
	changed := newPathSet(w.Theirs, now.Changed)
	return lists.Filter(uncommitted, func(path string) bool { return !changed.covers(path) && !except.Match(path) }), err
}

// commitChanges runs no hooks: the way back to a good tree must not be barred.
func (r *Repo) commitChanges(head string, changes []change, message string) (string, error) {
	err := r.withIndex(func(x scratchIndex) error {
		if err := cmp.Or(x.load(head), x.set(changes)); err != nil {
			return err
		}
		return r.diagnose(rejection(x.commit(message).output()))
	})
	if err != nil {
		return "", err
	}
	return r.Head()
}

// setAsideUncommitted goes back to HEAD, which unlike a snapshot has to pass
// through the user's filters.
func (r *Repo) setAsideUncommitted(pick func(string) bool, ref string) (Aside, error) {
	now, err := r.Capture("")
	if err != nil {
		return Aside{}, err
	}
	changes, err := r.uncommittedChanges(now.Head, pick)
	if err != nil || len(changes) == 0 {
		return Aside{}, err
	}
	if now, err = r.withLargeFiles(now, pick); err != nil {
		return Aside{}, err
	}
	if err := r.saveAttempt(now, ref); err != nil {
		return Aside{}, err
	}
	for i, c := range changes {
		changes[i].from, changes[i].to = c.to, c.from
	}
	return Aside{Paths: pathsOf(changes)}, r.editIndex(func(x scratchIndex) error { return x.checkOut(changes) })
}
