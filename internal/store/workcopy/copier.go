package workcopy

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ralph/ralph/internal/sys/files"
)

// A copier copies files from one tree to the same names in another, and makes
// what pointed into the first point into the second. It overwrites nothing.
type copier struct {
	from, to string
	skip     func(name string) bool
	moves    moves
	folders  errgroup.Group
}

func newCopier(from, to string, skip func(name string) bool) *copier {
	c := &copier{from: from, to: to, skip: skip, moves: moves{{from, to}}}
	c.folders.SetLimit(min(2*runtime.GOMAXPROCS(0), 16))
	return c
}

func (c *copier) copyAll(names []string) (err error) {
	sources := make([]string, len(names))
	for i, name := range names {
		sources[i] = c.sourceOf(name)
	}
	for i, name := range names {
		// The copy may have a file or a link in the way.
		if files.MakeParents(c.to, name) == nil {
			err = errors.Join(err, c.copy(sources[i], name))
		}
	}
	return errors.Join(err, c.folders.Wait())
}

// sourceOf follows a chosen link, such as a .env or a .venv that is kept
// elsewhere, unless the copy has what it leads to.
func (c *copier) sourceOf(name string) string {
	source := filepath.Join(c.from, name)
	target, err := filepath.EvalSymlinks(source)
	if err != nil || target == source {
		return source
	}
	if inner, inside := files.Below(c.from, target); inside && files.Exists(filepath.Join(c.to, inner)) {
		return source
	}
	if _, above := files.Below(target, c.to); above {
		return source
	}
	c.moves = append(moves{{target, filepath.Join(c.to, name)}}, c.moves...)
	return target
}

// makeDir fails with fs.ErrExist if there is something else than a folder.
func makeDir(dir string, mode fs.FileMode) error {
	err := os.Mkdir(dir, mode)
	if errors.Is(err, fs.ErrExist) {
		if info, statErr := os.Lstat(dir); statErr == nil && info.IsDir() {
			return nil
		}
	}
	return err
}

// copy passes over sockets and the like, and what vanishes meanwhile.
func (c *copier) copy(source, name string) error {
	info, err := os.Lstat(source)
	switch target := c.to + "/" + name; {
	case err != nil:
	case info.IsDir():
		err = c.copyFolder(source, name, info)
	case info.Mode()&fs.ModeSymlink != 0:
		err = c.copyLink(source, target)
	case info.Mode().IsRegular():
		err = c.copyFile(source, target, info)
	}
	if errors.Is(err, fs.ErrExist) || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (c *copier) copyFolder(source, name string, info fs.FileInfo) error {
	if err := makeDir(c.to+"/"+name, info.Mode().Perm()|0o700); err != nil {
		return err
	}
	fill := func() error {
		entries, err := os.ReadDir(source)
		for _, e := range entries {
			// A .git file would tie the copy to the user's repository.
			if inner := path.Join(name, e.Name()); err == nil && !c.skip(inner) && (e.Name() != ".git" || e.IsDir()) {
				err = c.copy(source+"/"+e.Name(), inner)
			}
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	}
	if c.folders.TryGo(fill) {
		return nil
	}
	return fill()
}

// copyLink keeps a link to what lies outside the project, such as an interpreter.
func (c *copier) copyLink(source, target string) error {
	link, err := os.Readlink(source)
	if err != nil {
		return err
	}
	leadsTo := files.From(filepath.Dir(source), link)
	moved, inside := c.moves.path(leadsTo)
	if !inside {
		moved, inside = c.moves.path(filepath.Join(files.RealPath(filepath.Dir(leadsTo)), filepath.Base(leadsTo)))
	}
	if !inside {
		return os.Symlink(leadsTo, target)
	}
	if link, err = filepath.Rel(filepath.Dir(target), moved); err != nil {
		return err
	}
	return os.Symlink(link, target)
}

// copyFile keeps a file's time, by which compiled Python and build tools judge their caches.
func (c *copier) copyFile(source, target string, info fs.FileInfo) error {
	if mayNameTheCheckout(target, info.Size()) {
		if rewritten, err := c.rewrite(source, target, info.Mode().Perm()); rewritten || err != nil {
			return err
		}
	}
	if err := files.Clone(source, target, info.Mode().Perm()); err != nil {
		return err
	}
	return os.Chtimes(target, time.Time{}, info.ModTime())
}

func (c *copier) rewrite(source, target string, mode fs.FileMode) (rewritten bool, err error) {
	old, err := os.ReadFile(source)
	text := c.moves.text(string(old))
	if err != nil || text == string(old) {
		return false, err
	}
	file, err := os.OpenFile(target, os.O_CREATE|os.O_EXCL|os.O_WRONLY, mode)
	if err != nil {
		return false, err
	}
	_, err = file.WriteString(runnable(text))
	return true, errors.Join(err, file.Close())
}
