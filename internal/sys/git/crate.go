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
