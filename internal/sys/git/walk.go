package git

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/sys/glob"
	"github.com/ralph/ralph/internal/sys/statcache"
)

// A walker lists a working tree again and again. It reads only the folders
// that changed, and asks git only about names that it has not met. Submodules
// and nested repositories are folders like any other.
type walker struct {
	repo *Repo
	// also matches the files to list even though they are ignored.
	also     glob.Set
	excludes []string
	folders  map[string]*folder
	rules    ignoreRules
}

// A folder is what the walker last found in one.
type folder struct {
	stamp statcache.Stamp
	// verdicts says whether each child is ignored.
	verdicts                         map[child]bool
	files, folders, ignored, private []string
	hasRules, unreadable             bool
}

type child struct {
	path  string
	isDir bool
}

// A listing is the result of one walk.
type listing struct {
	// private is the part of files that git ignores.
	files, private []string
	// ignored and unreadable are the paths where the walk stopped.
	ignored, unreadable []string
	rules               ignoreRules
}

func (r *Repo) newWalker(also glob.Set) (*walker, error) {
	excludes, err := r.excludeFiles()
	return &walker{repo: r, also: also, excludes: excludes}, err
}

func (w *walker) list() (*listing, error) {
	remembered := len(w.folders) > 0
	found, err := w.walk()
	if err == nil && remembered && !maps.Equal(found.rules, w.rules) {
		w.folders = nil
		found, err = w.walk()
	}
	if err != nil {
		return nil, err
	}
	w.rules = found.rules
	return found, nil
}

// A walk is the state of one pass over the tree.
type walk struct {
	*walker
	listing
	began   time.Time
	checker *ignoreChecker
	visited map[string]*folder
}

func (w *walker) walk() (*listing, error) {
	pass := walk{walker: w, began: time.Now(), checker: newIgnoreChecker(w.repo.Top), visited: map[string]*folder{}}
	defer pass.checker.stop()
	pass.listing.rules = ignoreRules{}
	for _, file := range w.excludes {
		text, _ := os.ReadFile(file)
		pass.listing.rules[outerRules] += strings.TrimPrefix(string(text), "\ufeff") + "\n"
	}
	err := pass.visit("", false)
	w.folders = pass.visited
	return &pass.listing, err
}

func (w *walk) visit(dir string, ignored bool) error {
	now, _ := statcache.Stat(w.repo.abs(dir))
	f := w.folders[dir]
	if f == nil || f.stamp != now {
		var err error
		if f, err = w.read(dir, ignored); err != nil {
			return err
		}
		f.stamp = now.Trusted(w.began)
	}
	w.record(dir, f, ignored)
	for _, sub := range f.folders {
		if err := w.visit(sub, f.verdicts[child{sub, true}]); err != nil {
			return err
		}
	}
	return nil
}

func (w *walk) record(dir string, f *folder, ignored bool) {
	w.visited[dir] = f
	w.files, w.private = append(w.files, f.files...), append(w.private, f.private...)
	w.ignored = append(w.ignored, f.ignored...)
	if f.unreadable {
		w.unreadable = append(w.unreadable, dir)
	}
	if f.hasRules && !ignored {
		file := path.Join(dir, ".gitignore")
		text, _ := os.ReadFile(w.repo.abs(file))
		w.listing.rules[file] = string(text)
	}
}

func (w *walk) read(dir string, ignored bool) (*folder, error) {
	entries, err := os.ReadDir(w.repo.abs(dir))
	if err != nil && dir == "" {
		return nil, err
	}
	f := &folder{unreadable: err != nil && !errors.Is(err, fs.ErrNotExist)}
	var children []child
	for _, e := range entries {
		if !strings.EqualFold(e.Name(), ".git") {
			children = append(children, child{path.Join(dir, e.Name()), e.IsDir()})
			f.hasRules = f.hasRules || e.Name() == ".gitignore" && e.Type().IsRegular()
		}
	}
	if f.verdicts, err = w.judge(children, w.folders[dir]); err != nil {
		return nil, err
	}
	for _, c := range children {
		w.place(f, c, ignored)
	}
	return f, nil
}

func (w *walk) judge(children []child, old *folder) (map[child]bool, error) {
	var known map[child]bool
	if old != nil {
		known = old.verdicts
	}
	var unmet []string
	for _, c := range children {
		if _, met := known[c]; !met {
			unmet = append(unmet, c.path)
		}
	}
	ignored, err := w.checker.ignored(unmet)
	verdicts := make(map[child]bool, len(children))
	for _, c := range children {
		verdicts[c] = known[c] || ignored[c.path]
	}
	return verdicts, err
}

// place enters an ignored folder only if a pattern names it: "**/*.json" is
// not meant for all of node_modules.
func (w *walk) place(f *folder, c child, inIgnored bool) {
	switch wanted := !f.verdicts[c]; {
	case c.isDir && (wanted || w.also.Names(c.path) || inIgnored && len(w.also) > 0):
		f.folders = append(f.folders, c.path)
	case !c.isDir && wanted:
		f.files = append(f.files, c.path)
	case !c.isDir && w.also.Match(c.path):
		f.files, f.private = append(f.files, c.path), append(f.private, c.path)
	default:
		f.ignored = append(f.ignored, c.path)
	}
}
