package workcopy

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/ralph/ralph/internal/sys/files"
)

// Place returns a free path for a new copy. It ends in name, unless that is taken.
func (m Maker) Place(name string) (string, error) {
	folder := m.Folder()
	if err := m.hide(folder); err != nil {
		return "", err
	}
	path := filepath.Join(folder, name)
	for n := 2; files.Exists(path); n++ {
		path = filepath.Join(folder, fmt.Sprint(name, "-", n))
	}
	return path, nil
}

func throwawayName() string { return "scratch-" + strings.ToLower(rand.Text()[:8]) }

// Folder returns where copies go. Those of a copy go beside it.
func (m Maker) Folder() string {
	switch {
	case recordOf(m.From.Top) != nil:
		return filepath.Dir(m.From.Top)
	case m.Settings.Dir != "":
		return files.RealPath(files.Expand(m.From.Workspace(), m.Settings.Dir))
	}
	return defaultFolder(m.From.Top)
}

// hide keeps a folder of copies that lies in the checkout out of `git status`.
func (m Maker) hide(folder string) error {
	path, inside := files.Below(m.From.Top, folder)
	if !inside {
		return nil
	}
	seen, err := m.From.Seen(path)
	if err == nil && (len(seen) > 0 || path == ".") {
		err = fmt.Errorf("worktree.dir is %s, which holds files of the project; name a new folder", folder)
	}
	if err != nil {
		return err
	}
	return m.From.ExcludePaths(path)
}

// defaultFolder prefers the place beside the checkout. That is on the same file
// system, as a reflink needs; tools that search the folders above find what
// they find for the checkout; and unlike a temporary folder, nothing cleans it.
func defaultFolder(top string) string {
	name, parent := filepath.Base(top), filepath.Dir(top)
	beside := filepath.Join(parent, name+".ralph-worktrees")
	state := cmp.Or(os.Getenv("XDG_STATE_HOME"), files.Expand("", "~/.local/state"))
	own := files.RealPath(filepath.Join(state, "ralph", "worktrees", fmt.Sprintf("%s-%.4x", name, sha256.Sum256([]byte(top)))))
	if unix.Access(parent, unix.W_OK) != nil || device(parent) != device(top) {
		return own
	}
	if inProject(parent) && filepath.IsAbs(state) && !inProject(own) {
		return own
	}
	return beside
}

// inProject reports whether a copy in dir would be seen by another project's
// tools, or be taken for a part of it.
func inProject(dir string) bool {
	marks := []string{".git", "go.work", "Cargo.toml", "pnpm-workspace.yaml"}
	if slices.ContainsFunc(marks, func(name string) bool { return files.Exists(filepath.Join(dir, name)) }) {
		return true
	}
	return dir != filepath.Dir(dir) && inProject(filepath.Dir(dir))
}

func device(path string) int64 {
	var st unix.Stat_t
	_ = unix.Stat(path, &st)
	return int64(st.Dev)
}
