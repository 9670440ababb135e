package git

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v4"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/lists"
)

// A scratchIndex is an index of our own, over the user's working tree.
type scratchIndex struct {
	repo *Repo
	dir  string
}

// withIndex lends do an empty index. Each has a new name, so no lock that a
// killed git left on another can be in its way.
func (r *Repo) withIndex(do func(scratchIndex) error) error {
	dir, err := os.MkdirTemp(r.GitDir, "ralph-index-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	return do(scratchIndex{r, dir})
}

func (r *Repo) indexFile() string   { return filepath.Join(r.GitDir, "index") }
func (x scratchIndex) file() string { return filepath.Join(x.dir, "index") }

func (x scratchIndex) git(args ...string) call {
	return x.repo.git(args...).withEnv("GIT_INDEX_FILE=" + x.file())
}

// copyUsers starts from the user's index. Git needs its time too, to tell
// which of its entries are too young to trust.
func (x scratchIndex) copyUsers() error {
	info, err := os.Stat(x.repo.indexFile())
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return cmp.Or(files.Clone(x.repo.indexFile(), x.file(), info.Mode().Perm()), os.Chtimes(x.file(), time.Time{}, info.ModTime()))
}

// load makes the index hold a commit, keeping what git knows of unchanged files.
func (x scratchIndex) load(commit string) error {
	if err := x.copyUsers(); err != nil {
		return err
	}
	return x.git("read-tree", "--reset", x.repo.orEmpty(commit)).run()
}

// stage takes paths as they are on disk, through the user's filters.
func (x scratchIndex) stage(paths []string) error {
	return x.git("update-index", "--add", "--remove", "--replace", "-z", "--stdin").withRecords(paths).run()
}

// set gives each path the entry that it changes to.
func (x scratchIndex) set(changes []change) error {
	var records []string
	absent := entry{"0", strings.Repeat("0", len(x.repo.orEmpty("")))}
	for _, c := range changes {
		e := cmp.Or(c.to, absent)
		records = append(records, e.mode+" "+e.id+"\t"+c.path)
	}
	return x.git("update-index", "-z", "--index-info").withRecords(records).run()
}

// checkOut makes changes in the index and on disk, through the user's filters.
func (x scratchIndex) checkOut(changes []change) error {
	r := x.repo
	var written []string
	for _, c := range changes {
		if c.to.exists() {
			written = append(written, c.path)
		} else {
			r.removeFile(c.path)
		}
	}
	if err := x.set(changes); err != nil {
		return err
	}
	return x.git("checkout-index", "--force", "--index", "-z", "--stdin").withRecords(written).run()
}

// editIndex changes the user's index in one step, under git's own lock. The
// caller is inside changing.
func (r *Repo) editIndex(edit func(scratchIndex) error) error {
	lock := r.indexLock()
	if err := backoff.Retry(func() error { return takeIndexLock(lock) }, lockPatience()); errors.Is(err, os.ErrExist) {
		return staleLock(lock)
	} else if err != nil {
		return fmt.Errorf("cannot lock the index: %w", err)
	}
	defer os.Remove(lock)
	return r.withIndex(func(x scratchIndex) error {
		if err := x.copyUsers(); err != nil {
			return err
		}
		if err := edit(x); err != nil || !files.Exists(x.file()) {
			return err
		}
		return os.Rename(x.file(), r.indexFile())
	})
}

// matchIndex makes the user's index agree with a commit at these paths alone.
func (r *Repo) matchIndex(commit string, paths []string) error {
	staged, err := r.git("diff-index", "--cached", "--name-only", "-z", "--no-renames", r.orEmpty(commit), "--").records()
	if staged = lists.Filter(staged, newPathSet(paths).has); err != nil || len(staged) == 0 {
		return err
	}
	entries, err := r.entries(commit)
	if err != nil {
		return err
	}
	var changes []change
	for _, path := range staged {
		changes = append(changes, change{path: path, to: entries[path]})
	}
	return r.editIndex(func(x scratchIndex) error {
		return cmp.Or(x.set(changes), x.git("update-index", "-q", "--unmerged", "--refresh").run())
	})
}

// indexedTree returns the tree of an empty index that fill has filled.
func (r *Repo) indexedTree(fill func(scratchIndex) error) (tree string, err error) {
	err = r.withIndex(func(x scratchIndex) error {
		if err = fill(x); err == nil {
			tree, err = x.git("write-tree").line()
		}
		return err
	})
	return tree, err
}

// staged returns the entries of the user's index; of a conflict, the last side.
func (r *Repo) staged() (map[string]entry, error) {
	records, err := r.git("ls-files", "-z", "--stage").records()
	entries := make(map[string]entry, len(records))
	for _, record := range records {
		fields, path := columns(record)
		entries[path] = entry{fields[0], fields[1]}
	}
	return entries, err
}

// commitStaged stores the user's index as a private commit on top of head.
func (r *Repo) commitStaged(head string) (string, error) {
	staged, err := r.staged()
	if err != nil {
		return "", err
	}
	return r.commitOf(staged, head)
}
