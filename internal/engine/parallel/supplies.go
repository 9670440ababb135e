package parallel

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/agent/skills"
	"github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/secret"
	"github.com/ralph/ralph/scratchpad"
)

// Supplies reads what [Named.Open] and the run may take from the checkout, for a clone
// that has to stand in for it. It leaves out the settings files, which may hold secrets, and files of secrets.
func (n Named) Supplies(checkout *workspace.Workspace) (all queue.Spec, _ error) {
	programs, scripts := BackendFiles(n.Workflow)
	names, err := unignored(checkout, append(programs, scripts...), skills.Dirs(checkout.Root, n.Workflow.Skills))
	if err != nil {
		return nil, err
	}
	needed := slices.DeleteFunc(needs(checkout.Root, n.Workflow, n.Objective), func(name string) bool { return slices.Contains(scripts, name) })
	names = slices.Concat(names, needed, beside(checkout.Root, n.Objective), []string{scratchpad.MemoriesPath})
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		info, err := os.Stat(checkout.Path(name))
		if err != nil || !info.Mode().IsRegular() || info.Size() > queue.MostSpecBytes || secret.IsFile(name) ||
			slices.ContainsFunc(n.Workflow.Sources.Files, func(f hats.File) bool { return f.Name == name }) {
			continue
		}
		data, err := os.ReadFile(checkout.Path(name))
		if err != nil {
			return nil, err
		}
		all = append(all, queue.File{Path: name, Data: data, Executable: info.Mode()&0o100 != 0})
	}
	return all, nil
}

// unignored lists the backends' files and the skills. One that git ignores may hold a secret, and is left out.
func unignored(checkout *workspace.Workspace, backendFiles, skillDirs []string) (names []string, err error) {
	add := func(path string, wanted func(string) bool) {
		if filepath.IsLocal(path) && files.Exists(checkout.Path(path)) {
			seen, failure := checkout.Repo.Seen(checkout.Path(path))
			err = errors.Join(err, failure)
			for _, fromTop := range seen {
				if name, inside := files.Below(checkout.Root, filepath.Join(checkout.Repo.Top, fromTop)); inside && wanted(name) {
					names = append(names, name)
				}
			}
		}
	}
	for _, file := range backendFiles {
		add(file, func(name string) bool { return name == file })
	}
	for _, dir := range skillDirs {
		add(dir, func(name string) bool { return filepath.Ext(name) == ".md" })
	}
	return names, err
}
