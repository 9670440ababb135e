package git

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/statcache"
	"github.com/ralph/ralph/internal/text/lists"
)

// Restored tells what putting paths back could not do in the ordinary way.
type Restored struct {
	// Left lists paths that stay as they are, because the snapshot holds no
	// copy: they were too large or unreadable when it was taken.
	Left []string `json:"left,omitempty"`
	// MovedTo is a folder with what had to go but is in no snapshot, if any.
	MovedTo string `json:"moved_to,omitempty"`
}

// A restorer undoes changes on disk. The caller has saved their later state.
type restorer struct {
	repo    *Repo
	objects *ObjectReader
	target  Snapshot
	Restored
}

// undo puts each path back to its entry in target, and moves the hidden ones away.
func (r *Repo) undo(target Snapshot, changes []change, hidden []string) (Restored, error) {
	u := restorer{repo: r, objects: r.NewObjectReader(), target: target}
	defer u.objects.Close()
	var errs []error
	for _, path := range hidden {
		errs = append(errs, u.moveAway(path))
		u.repo.prune(parent(path))
	}
	// Additions go first: one may stand where a folder or a file must return.
	for _, c := range lists.Filter(changes, isAddition) {
		errs = append(errs, u.remove(c))
	}
	for _, c := range changes {
		if !isAddition(c) {
			errs = append(errs, u.write(c))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return u.Restored, fmt.Errorf("putting files back: %w", err)
	}
	return u.Restored, nil
}

// saved reports whether the disk holds just what the later snapshot does.
func (u *restorer) saved(c change, now statcache.Stamp) bool {
	mode, data := readFile(u.repo.abs(c.path), now)
	id := u.repo.objects.id("blob", data)
	return mode != "" && !isPlaceholder(data) && (id == c.to.id || id == c.from.id)
}

func (u *restorer) remove(c change) error {
	now, err := statcache.Stat(u.repo.abs(c.path))
	// A folder here is one that an interrupted call has already put back.
	if err != nil || now.Is(unix.S_IFDIR) || !u.repo.reachable(c.path) {
		return nil
	}
	defer u.repo.prune(parent(c.path))
	if !u.saved(c, now) {
		return u.moveAway(c.path)
	}
	return os.Remove(u.repo.abs(c.path))
}

func (u *restorer) write(c change) error {
	data, kept, err := u.repo.snapshotFile(u.objects, u.target, c.from)
	if err != nil {
		return err
	}
	if !kept {
		u.Left = append(u.Left, c.path)
		return nil
	}
	if err := u.makeFolder(parent(c.path)); err != nil {
		return err
	}
	path := u.repo.abs(c.path)
	now, err := statcache.Stat(path)
	if err == nil && !u.saved(c, now) && unix.Rmdir(path) != nil {
		if err := u.moveAway(c.path); err != nil {
			return err
		}
	}
	return replaceFile(path, c.from.mode, data, now)
}

func (u *restorer) makeFolder(dir string) error {
	if dir == "" {
		return nil
	}
	if err := u.makeFolder(parent(dir)); err != nil {
		return err
	}
	if now, _ := statcache.Stat(u.repo.abs(dir)); now.Is(unix.S_IFDIR) {
		return nil
	}
	return cmp.Or(u.moveAway(dir), os.Mkdir(u.repo.abs(dir), 0o777))
}

func (u *restorer) moveAway(path string) (err error) {
	if !files.Exists(u.repo.abs(path)) || !u.repo.reachable(path) {
		return nil
	}
	if u.MovedTo == "" {
		if u.MovedTo, err = os.MkdirTemp(u.repo.CommonDir, "ralph-moved-"); err != nil {
			return err
		}
	}
	target := filepath.Join(u.MovedTo, path)
	return cmp.Or(os.MkdirAll(filepath.Dir(target), 0o700), os.Rename(u.repo.abs(path), target))
}

// restore puts the paths that pick accepts back from the snapshot now, which
// was taken with target as the one before it, and returns them.
func (r *Repo) restore(target, now Snapshot, pick func(path string) bool) ([]string, Restored, error) {
	changes, err := r.visibleChanges(target, now)
	if err != nil {
		return nil, Restored{}, err
	}
	changes, hidden := picked(changes, pick), lists.Filter(now.Hidden, pick)
	restored, err := r.undo(target, changes, hidden)
	return sortedSet(pathsOf(changes), hidden), restored, err
}

// visibleChanges leaves out the additions that the earlier snapshot ignored:
// it cannot say that they were absent.
func (r *Repo) visibleChanges(from, to Snapshot) ([]change, error) {
	changes, err := r.changes(from.Tree, to.Tree)
	if err != nil {
		return nil, err
	}
	ignored, err := r.ignoredBy(from, pathsOf(lists.Filter(changes, isAddition)))
	return lists.Filter(changes, func(c change) bool { return !ignored[c.path] }), err
}

// ignoredBy also takes a snapshot that came from JSON, and so lacks its rules.
func (r *Repo) ignoredBy(s Snapshot, paths []string) (_ pathSet, err error) {
	if s.rules == "" && len(paths) > 0 {
		if s, err = r.LoadSnapshot(s.Commit); err != nil {
			return nil, err
		}
	}
	return r.ignoredUnder(s.rules, paths)
}
