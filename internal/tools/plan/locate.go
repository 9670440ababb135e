package plan

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A location is where a plan is: in one file, or in a folder with a file for each task.
type location struct {
	files    []string
	isFolder bool
}

// Locate returns the file of the plan at path, or the folder of its task files.
func Locate(path string) (string, error) {
	at, err := locate(path)
	switch {
	case err != nil:
		return "", err
	case at.isFolder:
		return filepath.Dir(at.files[0]), nil
	}
	return at.files[0], nil
}

func locate(path string) (location, error) {
	info, err := os.Stat(path)
	if err != nil {
		return location{}, fmt.Errorf("no plan to read: %w", err)
	}
	if !info.IsDir() {
		return location{files: []string{path}}, nil
	}
	dirs := append(entries(path, named("tasks")), path)
	var lookalikes []string
	for _, dir := range dirs {
		files := taskFilesIn(dir)
		if slices.ContainsFunc(files, isNumberedFile) || slices.ContainsFunc(files, isOneTask) {
			return location{files: append(files, finishedBacklog(files[0])...), isFolder: true}, nil
		}
		lookalikes = append(lookalikes, files...)
	}
	found := slices.Concat(
		entries(path, named(string(Markdown))), entries(path, named(string(PRD))),
		entries(dirs[0], named(string(TaskMaster))), entries(path, named(string(Beads))))
	switch {
	case len(found) > 0:
		return location{files: found[:1]}, nil
	case len(lookalikes) > 0:
		return location{files: lookalikes, isFolder: len(lookalikes) > 1}, nil
	}
	return location{}, fmt.Errorf("%s is an empty plan: it has no tasks/TASK-*.md, tasks.md, prd.json, tasks.json or issues.jsonl", path)
}

func taskFilesIn(dir string) []string {
	files := entries(dir, isTaskFile)
	if strings.EqualFold(filepath.Base(dir), "tasks") {
		return files
	}
	return slices.DeleteFunc(files, func(path string) bool { return hasOwnPrefix(path) && !isOneTask(path) })
}

func isOneTask(path string) bool {
	s, err := readSource(path)
	return err != nil || holdsOneTask(s)
}

func named(name string) func(string) bool {
	return func(entry string) bool { return strings.EqualFold(entry, name) }
}

func entries(dir string, match func(name string) bool) []string {
	var paths []string
	all, _ := os.ReadDir(dir)
	for _, entry := range all {
		if match(entry.Name()) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}
