package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/statcache"
)

// readFile returns a file as a snapshot holds it. The mode is "" for what git
// has no place for, such as a socket or a file that has just vanished.
func readFile(path string, s statcache.Stamp) (mode string, data []byte) {
	if s.Is(unix.S_IFLNK) {
		if target, err := os.Readlink(path); err == nil {
			return modeSymlink, []byte(target)
		}
	}
	if !s.Is(unix.S_IFREG) {
		return "", nil
	}
	if mode = modeFile; s.Mode&0o100 != 0 {
		mode = modeExecutable
	}
	if s.Size <= largestFile {
		data, err := os.ReadFile(path)
		if err == nil {
			return mode, data
		}
		if errors.Is(err, fs.ErrNotExist) {
			return "", nil
		}
	}
	return mode, fmt.Appendf([]byte(placeholder), "%d bytes, modified at %d\n", s.Size, s.Modified)
}

// replaceFile writes a file in one step. It keeps the permissions of the old
// one, of which git knows only whether it may be run.
func replaceFile(path, mode string, data []byte, old statcache.Stamp) (err error) {
	// The name is fixed, so that a repeated call clears what a killed one left.
	temp := filepath.Join(filepath.Dir(path), ".ralph-restoring")
	os.Remove(temp)
	defer os.Remove(temp)
	perm := fs.FileMode(0o666)
	if old.Is(unix.S_IFREG) && old.Mode&0o400 != 0 {
		perm = fs.FileMode(old.Mode) & 0o666
	}
	switch mode {
	case modeSymlink:
		err = os.Symlink(string(data), temp)
	case modeExecutable:
		err = os.WriteFile(temp, data, perm|perm&0o444>>2)
	default:
		err = os.WriteFile(temp, data, perm)
	}
	if err != nil {
		return err
	}
	return os.Rename(temp, path)
}

// writeFile follows no link, not even one that has just arrived.
func (r *Repo) writeFile(path string, f File) error {
	if files.MakeParents(r.Top, path) != nil {
		return fmt.Errorf("cannot write %s, which is not in a plain folder", path)
	}
	_ = unix.Rmdir(r.abs(path))
	old, _ := statcache.Stat(r.abs(path))
	return replaceFile(r.abs(path), f.mode(), f.Data, old)
}

// removeFile leaves a submodule's folder in place, as git does.
func (r *Repo) removeFile(path string) {
	if r.reachable(path) {
		os.Remove(r.abs(path))
		r.prune(parent(path))
	}
}

// prune removes the folders that became empty, but never the workspace.
func (r *Repo) prune(dir string) {
	for dir != "" && !strings.HasPrefix(r.Prefix, dir+"/") && unix.Rmdir(r.abs(dir)) == nil {
		dir = parent(dir)
	}
}

// reachable reports whether only real folders lead to path, and no symlink
// that could take a read or a write out of the tree.
func (r *Repo) reachable(path string) bool {
	for dir := parent(path); dir != ""; dir = parent(dir) {
		if s, _ := statcache.Stat(r.abs(dir)); !s.Is(unix.S_IFDIR) {
			return false
		}
	}
	return true
}

// obstacles returns the files that a new one at path would displace, but for those that are
// leaving anyway: the one there, one in the place of a folder above, or those in a folder there.
func (r *Repo) obstacles(path string, leaving pathSet) (found []string) {
	for dir := parent(path); dir != ""; dir = parent(dir) {
		if now, err := statcache.Stat(r.abs(dir)); err == nil && !now.Is(unix.S_IFDIR) {
			path = dir
		}
	}
	_ = filepath.WalkDir(r.abs(path), func(file string, e fs.DirEntry, err error) error {
		if name := strings.TrimPrefix(file, r.Top+"/"); err == nil && !e.IsDir() && !leaving[name] {
			found = append(found, name)
		}
		return nil
	})
	return found
}
