package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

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

// RemoveTree is [os.RemoveAll] that also removes read-only folders, such as a module cache.
func RemoveTree(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(dir string, e fs.DirEntry, err error) error {
		if err == nil && e.IsDir() {
			return os.Chmod(dir, 0o700)
		}
		return err
	})
	return os.RemoveAll(path)
}

// errLink is a link where a folder was to be.
var errLink = errors.New("a link is in the way")

// MakeParents makes the folders between top and a name below it. It follows no
// link, which might lead out of top.
func MakeParents(top, name string) error {
	dir := filepath.Dir(name)
	if dir == "." {
		return nil
	}
	if err := MakeParents(top, dir); err != nil {
		return err
	}
	dir = filepath.Join(top, dir)
	err := os.Mkdir(dir, 0o777)
	switch info, absent := os.Lstat(dir); {
	case absent != nil:
	case info.IsDir():
		return nil
	case info.Mode()&fs.ModeSymlink != 0:
		return fmt.Errorf("%s: %w", dir, errLink)
	}
	return err
}

// CopyTree copies the files and links of a folder, but no .git, and no path
// that skip accepts.
func CopyTree(from, to string, skip func(path string) bool) error {
	if err := os.MkdirAll(to, 0o777); err != nil {
		return err
	}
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
		return CopyAcross(from, to, path)
	})
}

// CopyAcross copies a file or a link to the same name in another tree, over what is
// there. It passes over other kinds, one that has vanished, and a name that lies behind a link.
func CopyAcross(from, to, name string) error {
	if err := MakeParents(to, name); errors.Is(err, errLink) {
		return nil
	} else if err != nil {
		return err
	}
	source, target := filepath.Join(from, name), filepath.Join(to, name)
	if err := os.RemoveAll(target); err != nil {
		return err
	}
	if link, err := os.Readlink(source); err == nil {
		return os.Symlink(link, target)
	}
	switch info, err := os.Stat(source); {
	case err == nil && info.Mode().IsRegular():
		return Clone(source, target, info.Mode().Perm())
	case errors.Is(err, fs.ErrNotExist):
		return nil
	default:
		return err
	}
}
