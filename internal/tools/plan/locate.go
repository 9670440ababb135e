package plan

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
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
	top := list(path)
	var folders []folder
	for _, dir := range top.paths(named("tasks")) {
		folders = append(folders, list(dir))
	}
	folders = append(folders, top)
	var lookalikes []string
	for _, dir := range folders {
		files := taskFilesIn(dir)
		if slices.ContainsFunc(files, isNumberedFile) || slices.ContainsFunc(files, isOneTask) {
			return location{files: append(files, finishedBacklog(files[0])...), isFolder: true}, nil
		}
		lookalikes = append(lookalikes, files...)
	}
	found := slices.Concat(
		top.paths(named(string(Markdown))), top.paths(named(string(PRD))),
		folders[0].paths(named(string(TaskMaster))), top.paths(named(string(Beads))))
	switch {
	case len(found) > 0:
		return location{files: found[:1]}, nil
	case len(lookalikes) > 0:
		return location{files: lookalikes, isFolder: len(lookalikes) > 1}, nil
	}
	return location{}, fmt.Errorf("%s is an empty plan: it has no tasks/TASK-*.md, tasks.md, prd.json, tasks.json or issues.jsonl", path)
}

func taskFilesIn(dir folder) []string {
	files := dir.paths(isTaskFile)
	if strings.EqualFold(filepath.Base(dir.path), "tasks") {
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

// A folder is listed once, since it may hold thousands of tasks.
type folder struct {
	path  string
	names []string
}

// list finds nothing in a folder that cannot be read.
func list(path string) folder {
	f := folder{path: path}
	if dir, err := os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY, 0); err == nil {
		f.names, _ = dir.Readdirnames(0)
		dir.Close()
	}
	slices.Sort(f.names)
	return f
}

func (f folder) paths(match func(name string) bool) (paths []string) {
	for _, name := range f.names {
		if match(name) {
			paths = append(paths, filepath.Join(f.path, name))
		}
	}
	return paths
}

const requirementsFile = "requirements.md"

// NamedAsPlan reports a file that a folder's plan is looked for in.
func NamedAsPlan(file string) bool {
	name := strings.ToLower(filepath.Base(file))
	return name == string(Markdown) || name == string(PRD)
}

// NamedAsOpening reports a file that stands for its folder.
func NamedAsOpening(file string) bool {
	return NamedAsPlan(file) || strings.EqualFold(filepath.Base(file), requirementsFile)
}

// Opening returns what a run on a spec's folder starts from: its plan, which may
// itself be a folder, or else its requirements.
func Opening(dir string) (string, error) {
	if found, err := Locate(dir); err == nil {
		return found, nil
	}
	if files := list(dir).paths(named(requirementsFile)); len(files) > 0 {
		return files[0], nil
	}
	return "", fmt.Errorf("it has no requirements.md, %s, %s or tasks/TASK-*.md", Markdown, PRD)
}
