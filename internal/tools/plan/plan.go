// Package plan reads the plans that people already have into one model: boxes
// in Markdown, stories in JSON, or a folder of task files. It marks a task in
// the plan's own words, by changing that task's bytes and no others.
//
// It also finds the [Spec] that a plan belongs to, and keeps the files beside
// it that tell later readers how far it has come.
package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lists"
)

// A Format is a kind of plan.
type Format string

// The formats.
const (
	Markdown   Format = "tasks.md"
	PRD        Format = "prd.json"
	TaskMaster Format = "tasks.json"
	Beads      Format = "issues.jsonl"
	TaskFiles  Format = "task-files"
)

// A Plan is every task, parents too, in the order written.
type Plan struct {
	About
	Tasks []*Task
	// Warnings name what is odd but does not stop a run.
	Warnings []string
	// PassedOver holds those of the warnings that name open work which is no task.
	PassedOver []string

	// background returns what the plan says outside its tasks.
	background func() string
	// audit looks for open work that was not read.
	audit func()
	names []map[string][]*Task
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
	// Checks are commands that must pass after every task.
	Checks []string `json:"checks,omitempty"`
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
	Verify         string `json:"verify"`
	VerifyRunnable bool   `json:"verify_runnable"`
	// VerifyShared reports that the task has no Verify of its own, and was given the plan's checks.
	VerifyShared bool `json:"verify_shared,omitempty"`
	// Checks are the plan's, unless they are the Verify.
	Checks     []string `json:"checks,omitempty"`
	Acceptance []string `json:"acceptance"`
	Files      []string `json:"files"`
	Commit     string   `json:"commit"`
	// NoCommit tells `Commit: None` from a task that gives no message.
	NoCommit bool `json:"no_commit"`
	// Preserves reports that the task's kind adds no behaviour.
	Preserves bool     `json:"preserves,omitempty"`
	Phase     string   `json:"phase"`
	Priority  *float64 `json:"priority"`
	Agent     string   `json:"agent"`
	Text      string   `json:"text"`
	// Context is what stands above the task: its headings, their prose and its parents. See [Selection].
	Context string `json:"context,omitempty"`
	File    string `json:"file"`
	Line    int    `json:"line"`

	parent   *Task
	children []*Task
	needs    []*Task
	unknown  []string
	source   *source
	// ownWork marks a task that is more than the sum of its subtasks.
	ownWork bool
	// tickLine is the line that a tick changes, if that is a checkbox.
	tickLine int
	// statuses are those that the task can be given. Nil allows any.
	statuses []string
	// usual are those that the plan's own tool is sure to know, if it knows only some.
	usual []string
	// restate returns the edits that give the task a status.
	restate func(status string) []edit
	// boxes returns the edits that tick the plain boxes below the task.
	boxes func() []edit
	// details reads the text and the fields. It is nil once it has.
	details func()
	spot    spot
	// group is what is said of the stories that it is listed with.
	group string
}

// Read reads a plan's file, a spec folder or a folder of task files. A plan
// with no task is an error.
func Read(path string) (*Plan, error) {
	p, err := Skim(path)
	if err == nil {
		p.describe()
	}
	return p, err
}

// Skim is [Read] for a caller that needs only the tasks' keys, titles, statuses
// and order. It is much quicker, so a run can afford it after each task.
func Skim(path string) (*Plan, error) {
	at, err := locate(path)
	if err != nil {
		return nil, err
	}
	sources, err := readSources(at.files)
	if err != nil {
		return nil, err
	}
	p, err := parse(sources, at.isFolder)
	switch {
	case err != nil:
		return nil, err
	case len(p.Tasks) == 0:
		return nil, p.emptiness()
	}
	return p, nil
}

// emptiness also names the open work that was not read, which is the likely cause.
func (p *Plan) emptiness() error {
	const maxNamed = 5
	p.describe()
	lines := []string{p.Path + " is an empty plan: it has no tasks, such as " + cmp.Or(sampleTask[p.Format], sampleTask[PRD])}
	return errors.New(strings.Join(append(lines, lists.First(p.PassedOver, maxNamed)...), "\n"))
}

var sampleTask = map[Format]string{
	Markdown: "a line `- [ ] 1.1 Title`",
	PRD:      `{"id": "US-001", "title": "…", "passes": false} in "userStories" or "stories"`,
	Beads:    `a line {"id": "a-1", "title": "…", "status": "open"}`,
}

func parse(sources []*source, isFolder bool) (p *Plan, err error) {
	switch first := sources[0]; {
	case isFolder || holdsOneTask(first):
		p = parseTaskFiles(sources)
	case isJSON(first):
		p, err = parseJSON(first)
	default:
		p, err = parseMarkdown(first)
	}
	if err != nil {
		return nil, err
	}
	if len(p.Tasks) > maxTasks {
		return nil, tooLarge(p.Path, maxTasks, "tasks")
	}
	p.link()
	return p, nil
}

func (p *Plan) describe() {
	if p.audit != nil {
		p.audit()
	}
	for _, t := range p.Tasks {
		t.describe()
		t.Acceptance, t.Files = lists.OrEmpty(t.Acceptance), lists.OrEmpty(t.Files)
		if t.Verify == "" && len(p.Checks) > 0 && t.isWork() {
			t.Verify, t.VerifyRunnable, t.VerifyShared = chain(p.Checks), true, true
		} else {
			t.Checks = p.Checks
		}
	}
}

func (t *Task) describe() {
	if details := t.details; details != nil {
		t.details = nil
		details()
	}
}

// passOver warns of open work that no task stands for.
func (p *Plan) passOver(s *source, line int, format string, args ...any) {
	warning := fmt.Sprintf("%s:%d: ", s.path, line) + fmt.Sprintf(format, args...)
	p.Warnings, p.PassedOver = append(p.Warnings, warning), append(p.PassedOver, warning)
}

// IsNumbered reports that path holds a plan with ids or checks, and no mere checklist.
func IsNumbered(path string) bool {
	p, err := Read(path)
	return err == nil && slices.ContainsFunc(p.Tasks, (*Task).isNumbered)
}

func (t *Task) isNumbered() bool { return t.ID != Slug(t.Title) || t.Verify != "" }

func (t *Task) place() string { return fmt.Sprintf("%s:%d", t.File, t.Line) }
