package workcopy

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/lists"
)

// SlotVar is a small number for ports and database names: 0 in the checkout,
// and in each copy one that no other copy of the repository has.
const SlotVar = "RALPH_SLOT"

// searchVars say where tools look for programs and code.
var searchVars = strings.Fields(`PATH PYTHONPATH VIRTUAL_ENV UV_PROJECT_ENVIRONMENT CONDA_PREFIX NODE_PATH GOWORK BUNDLE_GEMFILE`)

// Environ returns the environment of a process that works in dir. In a copy,
// what led into the checkout, such as an activated .venv, leads into the copy.
func Environ(dir string, environ []string) []string {
	top := git.TopOf(dir)
	r := recordOf(top)
	if r == nil {
		return override(environ, SlotVar+"=0")
	}
	var own []string
	for _, name := range searchVars {
		paths := r.relocate(top, filepath.SplitList(proc.Getenv(environ, name)))
		if name == "PYTHONPATH" {
			paths = append(paths, r.pythonPath(top, paths)...)
		}
		if len(paths) > 0 {
			own = append(own, name+"="+strings.Join(paths, string(filepath.ListSeparator)))
		}
	}
	return override(environ, append(own, SlotVar+"="+strconv.Itoa(r.Slot))...)
}

func override(environ []string, pairs ...string) []string {
	kept := lists.Filter(environ, func(old string) bool {
		name, _, _ := strings.Cut(old, "=")
		return proc.Getenv(pairs, name) == ""
	})
	return append(kept, pairs...)
}

// relocate leaves a path of which the copy has no counterpart.
func (r *record) relocate(top string, paths []string) []string {
	all := moves{{top, top}}
	for _, source := range r.Sources {
		all = append(all, move{source, top})
	}
	for i, path := range paths {
		if moved, inside := all.path(path); inside && files.Exists(moved) {
			paths[i] = moved
		}
	}
	return paths
}

func (r *record) pythonPath(top string, already []string) (paths []string) {
	for _, name := range r.PythonPath {
		if path := filepath.Join(top, name); !slices.Contains(already, path) {
			paths = append(paths, path)
		}
	}
	return paths
}
