package git

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"
)

// A pathSet holds paths, each standing also for all that is below it.
type pathSet map[string]bool

func newPathSet(lists ...[]string) pathSet {
	set := pathSet{}
	for _, path := range slices.Concat(lists...) {
		set[path] = true
	}
	return set
}

func (s pathSet) covers(path string) bool {
	for ; path != ""; path = parent(path) {
		if s[path] {
			return true
		}
	}
	return false
}

// parent is path.Dir, with "" for the top.
func parent(path string) string { return path[:max(strings.LastIndexByte(path, '/'), 0)] }

func (s pathSet) has(path string) bool { return s[path] }

// withParents returns the paths and every folder above them.
func withParents(paths iter.Seq[string]) pathSet {
	set := pathSet{}
	for path := range paths {
		for ; path != "" && !set[path]; path = parent(path) {
			set[path] = true
		}
	}
	return set
}

func sortedSet(lists ...[]string) []string {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}

// IsWorkPath reports that a path stays in a working tree, and out of every git directory.
func IsWorkPath(path string) bool {
	return filepath.IsLocal(path) && !slices.ContainsFunc(strings.Split(path, "/"), func(name string) bool {
		return name == "" || name == "." || name == ".." || strings.EqualFold(name, ".git")
	})
}
