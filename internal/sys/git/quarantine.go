package git

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Quarantine is a repository that also sees a bundle's objects, which are no
// part of it until they are admitted. The caller closes it.
type Quarantine struct {
	*Repo
	home objectStore
}

// Quarantine reads a bundle whose objects come to no more than most bytes, and checks that they are whole.
func (r *Repo) Quarantine(file *io.SectionReader, h BundleHeader, most int64) (_ *Quarantine, err error) {
	if h.format != r.objects.format {
		return nil, ErrBundleHash
	}
	if err := MeasureBundle(file, most); err != nil {
		return nil, err
	}
	apart := *r
	// `git gc` clears away a folder of this name that a killed process leaves.
	if apart.objects.dir, err = os.MkdirTemp(r.objects.dir, "tmp_objdir-ralph-"); err != nil {
		return nil, err
	}
	apart.env = []string{"GIT_OBJECT_DIRECTORY=" + apart.objects.dir, "GIT_ALTERNATE_OBJECT_DIRECTORIES=" + quoteAlternate(r.objects.dir)}
	q := &Quarantine{&apart, r.objects}
	if err := q.fill(h.pack(file), h.Refs); err != nil {
		q.Close()
		return nil, err
	}
	return q, nil
}

// Seeing returns this working tree with the objects that another of the repository sees.
func (r *Repo) Seeing(other *Repo) *Repo {
	tree := *r
	tree.objects, tree.env = other.objects, other.env
	return &tree
}

func quoteAlternate(dir string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(dir) + `"`
}

// blemishes are what old histories have, and do no harm, unlike a tree that leads to .. or .git.
const blemishes = `zeroPaddedFilemode badFilemode treeNotSorted missingEmail badEmail badName missingNameBeforeEmail
	missingSpaceBeforeEmail missingSpaceBeforeDate badDate badDateOverflow badTimezone zeroPaddedDate multipleAuthors nulInCommit`

func (q *Quarantine) fill(pack io.Reader, refs []Ref) error {
	if err := os.Mkdir(filepath.Join(q.objects.dir, "pack"), 0o777); err != nil {
		return err
	}
	strict := "--strict=" + strings.Join(strings.Fields(blemishes), "=ignore,") + "=ignore"
	err := q.git("index-pack", "--stdin", "--fix-thin", strict).stream(pack, io.Discard)
	for _, ref := range refs {
		err = cmp.Or(err, q.git("rev-list", "--objects", "--quiet", ref.Commit, "--not", "--all").run())
	}
	if failure, ok := errors.AsType[*CommandError](err); ok && !strings.Contains(failure.Stderr, "write") {
		return ErrBundleFault
	}
	return err
}

// Admit makes the objects the repository's own.
func (q *Quarantine) Admit() error {
	from, to := filepath.Join(q.objects.dir, "pack"), filepath.Join(q.home.dir, "pack")
	entries, err := os.ReadDir(from)
	if err := cmp.Or(err, os.MkdirAll(to, 0o777)); err != nil {
		return err
	}
	// The index comes last, since git takes it as the sign of a whole pack.
	for _, e := range slices.Backward(entries) {
		if err := os.Rename(filepath.Join(from, e.Name()), filepath.Join(to, e.Name())); err != nil {
			return err
		}
	}
	return nil
}

// Close discards what was not admitted.
func (q *Quarantine) Close() { os.RemoveAll(q.objects.dir) }
