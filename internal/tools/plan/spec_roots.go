package plan

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/lists"
)

// SpecRoots are the folders that hold specs. A new spec goes in the first.
type SpecRoots []string

// All lists the specs, root by root.
func (r SpecRoots) All() (specs []Spec) {
	for _, dir := range r.folders() {
		specs = append(specs, SpecAt(dir))
	}
	return specs
}

func (r SpecRoots) folders() (dirs []string) {
	for _, root := range r {
		entries, _ := os.ReadDir(root)
		for _, entry := range entries {
			dir := filepath.Join(root, entry.Name())
			if info, err := os.Stat(dir); err == nil && info.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

func (r SpecRoots) choices() string {
	const most = 20
	dirs := r.folders()
	if len(dirs) == 0 {
		return "give its folder, since there is none under " + strings.Join(r, ", ")
	}
	return "name one of " + strings.Join(lists.Last(dirs, most), ", ")
}

func (r SpecRoots) pointer() string { return filepath.Join(r[0], ".current-spec") }

// Current returns the name of the current spec, or "".
func (r SpecRoots) Current() (string, error) {
	text, err := files.Read(r.pointer(), 4096)
	if text = strings.TrimSpace(text); errors.Is(err, os.ErrNotExist) || err == nil && text == "" {
		return "", nil
	}
	return path.Base(text), err
}

// Switch makes a spec the current one, and reports whether it could: only one
// in the first root has a name that other readers of the pointer would find.
func (r SpecRoots) Switch(s Spec) (bool, error) {
	if filepath.Dir(s.Dir) != filepath.Clean(r[0]) {
		return false, nil
	}
	if current, err := r.Current(); err != nil || current == filepath.Base(s.Dir) {
		return true, err
	}
	return true, files.Replace(r.pointer(), []byte(filepath.Base(s.Dir)+"\n"), 0o644)
}
