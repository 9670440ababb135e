// Package plan reads the plans that people already have into one model: a
// tasks.md, a prd.json, or a folder of TASK files. It marks a task by changing
// that task's own bytes and no others.
//
// It also finds the [Spec] that a plan belongs to, and looks after what a run
// leaves for later readers: a log of finished tasks, and a copy of its notes.
package plan

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Format is a kind of plan.
type Format string

// The formats.
const (
	Markdown  Format = "tasks.md"
	PRD       Format = "prd.json"
	TaskFiles Format = "task-files"
)

// The statuses that every format has. A TASK file may have any other.
const (
	Pending   = "pending"
	Completed = "completed"
)

// A Plan is every task, parents too, in the order written.
type Plan struct {
	About
	Tasks []*Task
	// Warnings name what is odd but does not stop a run.
	Warnings []string
}

// About is what a plan says of itself.
type About struct {
	// Path is the plan's file, or the folder that holds its TASK files.
	Path             string   `json:"path"`
	Format           Format   `json:"format"`
	Title            string   `json:"title"`
	Description      string   `json:"description"`
	Branch           string   `json:"branch"`
	SecurityRelevant bool     `json:"security_relevant"`
	Acceptance       []string `json:"acceptance"`
}

// A Task is one piece of work, in whatever format it was written.
type Task struct {
	// Key is the ID, with #1, #2… added where tasks share one.
	Key    string `json:"key"`
	ID     string `json:"id"`
	Title  string `json:"title"`
	Done   bool   `json:"done"`
	Status string `json:"status"`
	// Parent is a key.
	Parent   string `json:"parent"`
	Leaf     bool   `json:"leaf"`
	Optional bool   `json:"optional"`
	Parallel bool   `json:"parallel"`
	// Checkpoint and Sequential are [VERIFY] and [SEQUENTIAL]. Either overrides [P].
	Checkpoint bool `json:"checkpoint"`
	Sequential bool `json:"sequential"`
	// DependsOn holds keys, and as written any name that the plan lacks.
	DependsOn []string `json:"depends_on"`
	// Verify is shell text if VerifyRunnable, and otherwise prose.
	Verify         string   `json:"verify"`
	VerifyRunnable bool     `json:"verify_runnable"`
	Acceptance     []string `json:"acceptance"`
	Files          []string `json:"files"`
	Commit         string   `json:"commit"`
	// NoCommit tells `Commit: None` from a task that gives no message.
	NoCommit bool `json:"no_commit"`
	// Preserves reports that the task's kind adds no behaviour.
	Preserves bool     `json:"preserves,omitempty"`
	Phase     string   `json:"phase"`
	Priority  *float64 `json:"priority"`
	Agent     string   `json:"agent"`
	Text      string   `json:"text"`
	File      string   `json:"file"`
	Line      int      `json:"line"`

	parent   *Task
	children []*Task
	needs    []*Task
	unknown  []string
	source   *source
	// restate returns the edit that gives the task a status.
	restate func(status string) (edit, error)
}

// Read reads a plan's file, a spec folder or a folder of TASK files. A plan
// with no task is an error.
func Read(path string) (*Plan, error) {
	paths, err := locate(path)
	if err != nil {
		return nil, err
	}
	p, err := parse(paths)
	if err != nil {
		return nil, err
	}
	if len(p.Tasks) == 0 {
		return nil, fmt.Errorf("%s is an empty plan: it has no tasks, such as %s", p.Path, sampleTask[p.Format])
	}
	p.link()
	return p, nil
}

var sampleTask = map[Format]string{
	Markdown: "a line `- [ ] 1.1 Title`",
	PRD:      `{"id": "US-001", "title": "…", "passes": false} in "userStories" or "stories"`,
}

func parse(paths []string) (*Plan, error) {
	var sources []*source
	for _, path := range paths {
		s, err := readSource(path)
		if err != nil {
			return nil, err
		}
		sources = append(sources, s)
	}
	return parseSources(sources)
}

func parseSources(sources []*source) (*Plan, error) {
	switch first := sources[0]; {
	case isTaskFile(filepath.Base(first.path)):
		return parseTaskFiles(sources), nil
	case strings.EqualFold(filepath.Ext(first.path), ".json") || strings.HasPrefix(strings.TrimSpace(first.text), "{"):
		return parsePRD(first)
	default:
		return parseMarkdown(first)
	}
}

// Locate returns the file of the plan at path, or the folder of its TASK files.
func Locate(path string) (string, error) {
	files, err := locate(path)
	switch {
	case err != nil:
		return "", err
	case files[0] != path && isTaskFile(filepath.Base(files[0])):
		return filepath.Dir(files[0]), nil
	}
	return files[0], nil
}

// IsNumbered reports that path holds a plan with ids or checks, and no mere checklist.
func IsNumbered(path string) bool {
	p, err := Read(path)
	return err == nil && slices.ContainsFunc(p.Tasks, func(t *Task) bool { return t.ID != Slug(t.Title) || t.Verify != "" })
}

// locate returns the files of the plan at path: at least one.
func locate(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("no plan to read: %w", err)
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	for _, dir := range append(entries(path, named("tasks")), path) {
		if files := entries(dir, isTaskFile); len(files) > 0 {
			return files, nil
		}
	}
	for _, name := range []Format{Markdown, PRD} {
		if files := entries(path, named(string(name))); len(files) > 0 {
			return files[:1], nil
		}
	}
	return nil, fmt.Errorf("%s is an empty plan: it has no tasks/TASK-*.md, tasks.md or prd.json", path)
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

func (t *Task) place() string { return fmt.Sprintf("%s:%d", t.File, t.Line) }
