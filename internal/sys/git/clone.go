package git

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
)

// Duplicate makes in dir a repository of its own, at this one's HEAD, with the
// working tree as it is now. It writes nothing here. It leaves out the paths
// that skip accepts, and the ignored folders of more than most bytes, which it
// returns.
func (r *Repo) Duplicate(dir string, most int64, skip func(path string) bool) (tooBig []string, err error) {
	if err := gitIn(dir, "clone", "-q", "--shared", "--no-checkout", "--origin=origin", r.Top, ".").run(); err != nil {
		return nil, err
	}
	if err := gitIn(dir, "remote", "remove", "origin").run(); err != nil {
		return nil, err
	}
	clone, err := Open(dir)
	if err != nil {
		return nil, err
	}
	ignored, err := r.Ignored()
	if err != nil {
		return nil, err
	}
	for _, path := range ignored {
		if path = strings.TrimSuffix(path, "/"); !skip(path) && files.Exceeds(r.abs(path), most) {
			tooBig = append(tooBig, path)
		}
	}
	left := newPathSet(tooBig)
	if err := files.CopyTree(r.Top, dir, func(path string) bool { return left[path] || skip(path) }); err != nil {
		return nil, err
	}
	if head, err := clone.Head(); err != nil || head == "" {
		return tooBig, err
	}
	return tooBig, clone.git("read-tree", "HEAD").run()
}

// The calls below are for a clone that is ralph's own, and that no other process is using.

// Configure writes a setting.
func (r *Repo) Configure(key, value string) error {
	os.Remove(filepath.Join(r.CommonDir, "config.lock"))
	return r.git("config", "--", key, value).run()
}

// Overwrite makes the working tree that of a commit, and deletes all else in it.
func (r *Repo) Overwrite(commit string) error {
	os.Remove(r.indexLock())
	os.Remove(filepath.Join(r.GitDir, "HEAD.lock"))
	if err := r.git("checkout", "-q", "--force", "--detach", commit).run(); err != nil {
		return err
	}
	return r.git("clean", "-qffdx").run()
}
