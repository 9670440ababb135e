package files

import (
	"os"
	"path/filepath"
	"strings"
)

// From returns the path that name stands for when it is read in dir.
func From(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

// Expand is [From] for a name that may begin with ~/.
func Expand(dir, name string) string {
	if below, atHome := strings.CutPrefix(name, "~/"); atHome {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, below)
	}
	return From(dir, name)
}

// Below returns path as seen from dir, and reports whether it is dir or lies in it.
func Below(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return rel, err == nil && filepath.IsLocal(rel)
}

// RealPath makes a path absolute and resolves its links, whether or not it exists. Git spells paths so.
func RealPath(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Join(RealPath(filepath.Dir(path)), filepath.Base(path))
}
