package parallel

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/agent/backend"
	"github.com/ralph/ralph/internal/lang/config"
	"github.com/ralph/ralph/internal/text/lists"
)

// BackendFiles lists the names that may be of files which a backend runs. Ralph starts
// the programs from the checkout. The scripts are arguments, so each copy needs its own.
func BackendFiles(workflow *hats.Workflow) (programs, scripts []string) {
	add := func(words []string) {
		if len(words) > 0 {
			programs, scripts = append(programs, words[0]), append(scripts, scriptsIn(words)...)
		}
	}
	backends := slices.Clone(workflow.Backends)
	for _, hat := range workflow.Hats {
		if hat.Agent != nil {
			backends = append(backends, hat.Agent.Backends...)
		}
	}
	for _, b := range backends {
		args := config.Static[[]string](b.Args)
		add(append([]string{b.Command}, args...))
		add(b.Wrapper)
		if b.Script == "" && config.Static[string](b.Name) == backend.Script {
			add(lists.First(args, 1))
		}
		add([]string{b.Script})
	}
	for _, b := range workflow.BackendDefs {
		add(append([]string{b.Command}, b.Args...))
	}
	return tidy(programs), tidy(scripts)
}

// scriptsIn takes no other argument that names a file: that may be a key, or settings that hold one.
func scriptsIn(words []string) []string {
	return lists.Filter(words[1:], func(word string) bool {
		return word == program(words) || slices.Contains(strings.Fields(".sh .bash .py .js .mjs .cjs .ts .mts .rb .pl"), filepath.Ext(word))
	})
}

func tidy(paths []string) []string {
	paths = lists.Filter(paths, func(path string) bool { return path != "" })
	for i, path := range paths {
		paths[i] = filepath.Clean(path)
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}
