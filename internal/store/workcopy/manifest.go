package workcopy

import (
	"path"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/phrase"
)

// dependencyLists say what is to be installed in the folders that a copy is given.
var dependencyLists = strings.Fields(`package-lock.json pnpm-lock.yaml yarn.lock bun.lock
	requirements.txt requirements-dev.txt uv.lock poetry.lock Pipfile.lock composer.lock Gemfile.lock`)

// DependencyLists picks them from paths. What an agent installs in its copy is
// never merged, so a change to one leaves the checkout's dependencies behind.
func DependencyLists(paths []string) []string {
	return lists.Filter(paths, func(name string) bool { return slices.Contains(dependencyLists, path.Base(name)) })
}

// dependencyHint explains a failed check of a merge that needs other dependencies.
func (m Maker) dependencyHint(scratch *git.Repo) string {
	from, _ := m.From.Head()
	to, _ := scratch.Head()
	changed, _ := m.From.ChangedPaths(from, to)
	if names := DependencyLists(changed); len(names) > 0 && m.Settings.Setup == "" {
		return "\nThe work changes " + phrase.Paths(names) + ", and was checked with the checkout's dependencies. Have `worktree.setup` install them."
	}
	return ""
}
