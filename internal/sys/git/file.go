package git

import (
	"fmt"
	"path"

	"github.com/ralph/ralph/internal/sys/statcache"
)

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

// FingerprintAt is Fingerprint for a path on disk.
func (r *Repo) FingerprintAt(path string) string {
	now, _ := statcache.Stat(r.abs(path))
	mode, data := readFile(r.abs(path), now)
	return entry{mode, r.objects.id("blob", data)}.fingerprint()
}

func (e entry) fingerprint() string { return e.mode + " " + e.id }

// FileAt returns a file of the workspace as it is in a tree.
func (r *Repo) FileAt(tree, file string) ([]byte, error) {
	text, err := r.GetFile(tree, path.Join(r.Prefix, file))
	if err != nil {
		return nil, fmt.Errorf("reading %s from tree %s: %w", file, tree, err)
	}
	return text, nil
}

// GetFile is FileAt for a path from the top, wherever in the tree the repository was opened.
func (r *Repo) GetFile(commit, name string) ([]byte, error) {
	text, err := r.blob(commit + ":" + name)
	return []byte(text), err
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
