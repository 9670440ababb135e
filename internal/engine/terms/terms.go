// Package terms watches what a run is judged by: its spec, its plan's criteria
// and its configuration. It says what a turn did to them, and can put them back.
package terms

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/statcache"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/tools/plan"
)

// A File is one of the terms, as it was at some moment.
type File struct {
	Kind journal.TermKind
	// Name is relative to the folder that was given to [Hold], and passes through no link.
	Name string

	path    string
	exists  bool
	content []byte
	// stamp vouches for the content, if it is a regular file's.
	stamp statcache.Stamp
}

// Hold remembers files of a folder, named as [Locate] names them, and that a missing one is missing.
// Those that it returned earlier for that folder are read again only if they have changed.
func Hold(dir string, names map[string]journal.TermKind, earlier []File) []File {
	held := make([]File, 0, len(names))
	for _, name := range slices.Sorted(maps.Keys(names)) {
		f := File{Name: name, path: filepath.Join(dir, name)}
		if at, found := slices.BinarySearchFunc(earlier, name, func(f File, name string) int { return strings.Compare(f.Name, name) }); found {
			f = earlier[at]
		}
		f.Kind = names[name]
		held = append(held, f.now())
	}
	return held
}

// HoldAgain is [Hold] for the same files as before.
func HoldAgain(earlier []File) []File {
	held := make([]File, len(earlier))
	for i, f := range earlier {
		held[i] = f.now()
	}
	return held
}

// Locate returns where in a folder a name leads, or "" if it leads out of it, to a file that other runs may share.
func Locate(dir, name string) string {
	path := files.From(dir, name)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
		dir, _ = filepath.EvalSymlinks(dir)
	}
	if rel, inside := files.Below(dir, path); inside && rel != "." {
		return rel
	}
	return ""
}

func (f File) now() File {
	taken := time.Now()
	stamp, err := statcache.Stat(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return f.Holding(nil, false)
	}
	if stamp == f.stamp && stamp.Is(unix.S_IFREG) {
		return f
	}
	content, err := os.ReadFile(f.path)
	if f = f.Holding(content, err == nil); f.exists {
		f.stamp = stamp.Trusted(taken)
	}
	return f
}

// Holding returns the file as if it had had that content, or had not existed.
func (f File) Holding(content []byte, exists bool) File {
	f.content, f.exists, f.stamp = content, exists, statcache.Stamp{}
	return f
}

// Altered reports that the file now asks for something else. A ticked box or a
// rewrapped line does not alter a spec, nor does a note or a new task alter a plan.
func (f File) Altered() bool { return f.AlteredIn(f.now()) }

// AlteredIn is Altered, for another version than the one on disk.
func (f File) AlteredIn(now File) bool {
	if now.exists == f.exists && bytes.Equal(now.content, f.content) {
		return false
	}
	switch f.Kind {
	case journal.Spec:
		return !SameWords(f.text(), now.text())
	case journal.Criteria:
		criteria := plan.Criteria(f.path, now.content)
		for key, was := range plan.Criteria(f.path, f.content) {
			if is, kept := criteria[key]; !kept || !SameWords(was, is) {
				return true
			}
		}
		return false
	default:
		return now.exists != f.exists || now.text() != f.text()
	}
}

// Grew reports that lines were added to the file, and that it has lost none.
func (f File) Grew() bool {
	left := slices.Collect(strings.Lines(f.now().text()))
	for line := range strings.Lines(f.text()) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		at := slices.IndexFunc(left, func(other string) bool { return SameWords(line, other) })
		if at < 0 {
			return false
		}
		left = left[at+1:]
	}
	return true
}

// Reads reports that the file now holds a text.
func (f File) Reads(text string) bool { return SameWords(f.now().text(), text) }

func (f File) text() string { return files.Decode(f.content) }

// SaveAs copies what the file holds now, unless it is gone.
func (f File) SaveAs(path string) error {
	if now := f.now(); now.exists {
		return files.Replace(path, now.content, 0o600)
	}
	return nil
}

// Restore puts the file back.
func (f File) Restore() error {
	if !f.exists {
		return os.Remove(f.path)
	}
	return files.Replace(f.path, f.content, 0o644)
}

// progress matches what is changed to mark work as done: a checkbox, or a story's `passes`.
var progress = lazy.Compile(`\[[ xX~-]\]|"passes"\s*:\s*(?:true|false)`)

// SameWords reports that two texts differ at most in their spacing and their ticks.
func SameWords(a, b string) bool { return a == b || Words(a) == Words(b) }

// Words returns what a text says, without its spacing and its ticks.
func Words(text string) string {
	return strings.Join(strings.Fields(progress().ReplaceAllString(text, "[]")), " ")
}

// Places remembers what [Locate] said, which would otherwise follow the same
// links at every turn. It is safe for concurrent use.
type Places struct{ known sync.Map }

// Locate is [Locate], once for each folder and name.
func (p *Places) Locate(dir, name string) string {
	place, found := p.known.Load([2]string{dir, name})
	if !found {
		place, _ = p.known.LoadOrStore([2]string{dir, name}, Locate(dir, name))
	}
	return place.(string)
}
