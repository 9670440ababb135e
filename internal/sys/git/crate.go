package git

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A Crate is a tree of files that are in no working tree. Between its commits,
// only what has changed is written again.
type Crate struct {
	objects objectStore
	tree    *tree
}

// NewCrate returns an empty one.
func (r *Repo) NewCrate() *Crate { return &Crate{r.objects, newTree()} }

// Put stores a file.
func (c *Crate) Put(path string, f File) error {
	id, err := c.objects.put("blob", f.Data)
	if err == nil {
		c.tree.set(path, entry{f.mode(), id})
	}
	return err
}

// Drop takes a file out.
func (c *Crate) Drop(path string) { c.tree.set(path, entry{}) }

// Commit stores the files as a private commit, on no ref.
func (c *Crate) Commit(message string, parents ...string) (string, error) {
	tree, err := c.tree.write(c.objects)
	if err != nil {
		return "", err
	}
	return c.objects.putCommit(tree, message, parents...)
}

// A File is the content of a path. That of a link is where it leads.
type File struct {
	Data                   []byte
	Executable, Link, Gone bool
}

func (f File) mode() string {
	switch {
	case f.Gone:
		return ""
	case f.Link:
		return modeSymlink
	case f.Executable:
		return modeExecutable
	}
	return modeFile
}

// Fingerprint is equal for two files only if they are.
func (r *Repo) Fingerprint(f File) string {
	return entry{f.mode(), r.objects.id("blob", f.Data)}.fingerprint()
}

func (e entry) fingerprint() string { return e.mode + " " + e.id }

// A Listed file is one of a crate's commit.
type Listed struct {
	ID         string
	Size       int64
	Executable bool
}

// ErrTooManyFiles is a tree that List gave up on.
var ErrTooManyFiles = errors.New("it holds too many files")

// List returns the files of a crate's commit, by path.
func (r *Repo) List(commit string) (map[string]Listed, error) {
	const longestListing = 64 << 20
	out := &cappedBuffer{room: longestListing}
	if err := r.git("ls-tree", "-rlz", "--full-tree", "--end-of-options", commit).stream(nil, out); out.room < 0 {
		return nil, ErrTooManyFiles
	} else if err != nil {
		return nil, err
	}
	listed := map[string]Listed{}
	for _, record := range splitRecords(out.text.String()) {
		fields, path := columns(record)
		size, err := strconv.ParseInt(fields[3], 10, 64)
		if err != nil || fields[0] == modeSymlink {
			return nil, fmt.Errorf("%q is not a plain file", path)
		}
		listed[path] = Listed{fields[2], size, fields[0] == modeExecutable}
	}
	return listed, nil
}

type cappedBuffer struct {
	text strings.Builder
	room int
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if b.room -= len(p); b.room < 0 {
		return 0, ErrTooManyFiles
	}
	return b.text.Write(p)
}

// Loose returns the files in which a snapshot differs from a commit.
func (r *Repo) Loose(commit, snapshot string) (map[string]File, error) {
	changes, err := r.changes(commit, snapshot)
	objects := r.NewObjectReader()
	defer objects.Close()
	loose := map[string]File{}
	for _, c := range changes {
		if c.from.mode == modeSubmodule || c.to.mode == modeSubmodule {
			continue
		}
		f := File{Executable: c.to.mode == modeExecutable, Link: c.to.mode == modeSymlink, Gone: !c.to.exists()}
		if !f.Gone {
			if f.Data, err = objects.Read(c.to.id); err != nil {
				return nil, err
			}
		}
		loose[c.path] = f
	}
	return loose, err
}

// SetRefs points refs under refs/ralph/ at commits, all at once.
func (r *Repo) SetRefs(refs []Ref) error {
	var script strings.Builder
	for _, ref := range refs {
		if err := r.readyRef(ref.Name); err != nil {
			return err
		}
		fmt.Fprintf(&script, "update %s\x00%s\x00\x00", ref.Name, ref.Commit)
	}
	return r.git("update-ref", "-z", "--stdin").withInput(script.String()).run()
}

// KeepUnlessSet points a ref under refs/ralph/ at a commit, if there is no such ref.
func (r *Repo) KeepUnlessSet(ref, commit string) error {
	if old, err := r.Resolve(ref); err != nil || old != "" {
		return err
	}
	return r.setRef(ref, commit)
}

// Keep adds commits to the history of a ref under refs/ralph/.
func (r *Repo) Keep(ref, message string, commits ...string) error {
	empty, err := r.objects.put("tree", nil)
	if err != nil {
		return err
	}
	return r.saveOn(ref, empty, message, commits...)
}
