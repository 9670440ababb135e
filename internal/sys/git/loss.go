package git

import (
	"cmp"
	"slices"

	"github.com/ralph/ralph/internal/text/lists"
)

// A Loss is the user's uncommitted work that a job has destroyed.
type Loss struct {
	// Wiped lists the paths that are just as if the work had never been done, and
	// Overwritten those that hold something else, without most of the user's lines.
	Wiped, Overwritten []string

	changes []change
}

// Paths lists both kinds.
func (l Loss) Paths() []string { return sortedSet(l.Wiped, l.Overwritten) }

// Lost finds what became of the user's uncommitted paths, which are as the user
// left them in own, during a job that has just ended. It alters nothing.
func (r *Repo) Lost(own, before, after Snapshot, theirs []string) (loss Loss, err error) {
	touched := newPathSet(lists.Filter(after.Changed, newPathSet(theirs).covers))
	if len(touched) == 0 {
		return loss, nil
	}
	changes, changesErr := r.changes(own.Tree, after.Tree)
	byJob, jobErr := r.changes(before.Tree, after.Tree)
	safe, safeErr := r.ChangedPaths(own.Head, before.Head)
	old, oldErr := r.entries(own.Head)
	head, headErr := r.entries(after.Head)
	paths, err := r.Uncommitted()
	if err := cmp.Or(changesErr, jobErr, safeErr, oldErr, headErr, err); err != nil {
		return loss, err
	}
	committed, uncommitted, moved, earlier := newPathSet(safe), newPathSet(paths), map[string]bool{}, map[string]entry{}
	for _, c := range byJob {
		earlier[c.path] = c.from
		if isAddition(c) {
			moved[c.to.id] = true
		}
	}
	objects := r.NewObjectReader()
	defer objects.Close()
	for _, c := range picked(changes, touched.has) {
		switch {
		case committed.covers(c.path) || moved[c.from.id] || c.from == old[c.path] && c.from.exists():
		case !uncommitted.covers(c.path) && head[c.path] == old[c.path]:
			loss.Wiped, loss.changes = append(loss.Wiped, c.path), append(loss.changes, c)
		default:
			if added := objects.linesAdded(old[c.path], c.from); objects.hasMost(earlier[c.path], added) && !objects.hasMost(c.to, added) {
				loss.Overwritten = append(loss.Overwritten, c.path)
			}
		}
	}
	return loss, nil
}

func (o *ObjectReader) linesOf(file entry) lineSet {
	if !file.exists() {
		return nil
	}
	data, _ := o.Read(file.id)
	return linesOf(string(data))
}

func (o *ObjectReader) linesAdded(from, to entry) (added []string) {
	old := o.linesOf(from)
	for line := range o.linesOf(to) {
		if !old[line] {
			added = append(added, line)
		}
	}
	return added
}

func (o *ObjectReader) hasMost(file entry, lines []string) bool {
	has := o.linesOf(file)
	return 2*len(lists.Filter(lines, func(line string) bool { return has[line] })) >= len(lines)
}

// PutBack restores those of the wiped paths that are named.
func (r *Repo) PutBack(own Snapshot, loss Loss, paths []string) (Restored, error) {
	return r.undo(own, picked(loss.changes, func(path string) bool { return slices.Contains(paths, path) }), nil)
}

// KeepStaged puts the index on a ref under refs/ralph/, if anything is staged. No snapshot holds it.
func (r *Repo) KeepStaged(ref, head string) error {
	if r.git("diff-index", "--cached", "--quiet", r.orEmpty(head), "--").run() == nil {
		return nil
	}
	commit, err := r.commitStaged(head)
	if err != nil {
		return err
	}
	return r.setRef(ref, commit)
}

// KeepOwn puts the user's files on a ref under refs/ralph/. The commit's first
// parent is what KeepStaged put on stagedRef, or else their HEAD. Of large files it
// holds those that are gone.
func (r *Repo) KeepOwn(own Snapshot, gone []string, ref, stagedRef string) error {
	staged, stagedErr := r.Resolve(stagedRef)
	tree, err := r.restorable(own, gone...)
	if err := cmp.Or(stagedErr, err); err != nil {
		return err
	}
	return r.saveOn(ref, tree, "ralph: your uncommitted work", staged, own.Head)
}
