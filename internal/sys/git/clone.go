package git

import (
	"io/fs"
	"path/filepath"
	"strings"
)

// Duplicate makes in dir a repository of its own, at this one's HEAD, with the
// working tree as it is now. It writes nothing here. It leaves out the paths
// that skip accepts, and the ignored folders of more than most bytes, which it
// returns.
func (r *Repo) Duplicate(dir string, most int64, skip func(path string) bool) (tooBig []string, err error) {
	for _, args := range [][]string{{"clone", "-q", "--shared", "--no-checkout", "--origin=origin", r.Top, "."}, {"remote", "remove", "origin"}} {
		if err := (call{dir: dir, args: args}).run(); err != nil {
			return nil, err
		}
	}
	clone, err := Open(dir)
	if err != nil {
		return nil, err
	}
	ignored, err := r.git("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory").records()
	if err != nil {
		return nil, err
	}
	for _, path := range ignored {
		if path = strings.TrimSuffix(path, "/"); !skip(path) && Exceeds(r.abs(path), most) {
			tooBig = append(tooBig, path)
		}
	}
	left := newPathSet(tooBig)
	if err := CopyTree(r.Top, dir, func(path string) bool { return left[path] || skip(path) }); err != nil {
		return nil, err
	}
	if head, err := clone.Head(); err != nil || head == "" {
		return tooBig, err
	}
	return tooBig, clone.git("read-tree", "HEAD").run()
}

// Exceeds reports whether a file or a folder holds more than most bytes.
func Exceeds(path string, most int64) bool {
	_ = filepath.Walk(path, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			most -= info.Size()
		}
		if most < 0 {
			return fs.SkipAll
		}
		return nil
	})
	return most < 0
}

// CopyTree copies the files and links of a folder, but no .git, and no path
// that skip accepts.
func CopyTree(from, to string, skip func(path string) bool) error {
	source, target := &Repo{Top: from}, &Repo{Top: to}
	return filepath.WalkDir(from, func(file string, e fs.DirEntry, err error) error {
		path := strings.TrimPrefix(file, from+"/")
		switch unwanted := err == nil && (e.Name() == ".git" || skip(path) || file == to); {
		case err != nil || file == from:
			return err
		case unwanted && e.IsDir():
			return fs.SkipDir
		case unwanted || e.IsDir():
			return nil
		}
		return source.copyTo(target, path)
	})
}
