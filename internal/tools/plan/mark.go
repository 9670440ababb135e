package plan

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/lazy"
)

var statusWord = lazy.Compile(`^[a-z]\w*$`)

// A Change is what Mark did. Previous is the status that undoes it.
type Change struct {
	Key      string `json:"key"`
	File     string `json:"file"`
	Status   string `json:"status"`
	Previous string `json:"previous"`
	Changed  bool   `json:"changed"`
}

// Mark gives a task of the plan at path a status. With boxes, a tick also goes in the
// plain boxes below the task, which are part of it. Several processes may mark one plan at once.
func Mark(path, name, status string, boxes bool) (change Change, err error) {
	err = update(path, func(p *Plan) error {
		t, err := p.find(name)
		if err == nil {
			change, err = p.mark(t, normalStatus(status), boxes)
		}
		return err
	})
	return change, err
}

// update reads the plan at path and changes it, while no other process can.
func update(path string, change func(*Plan) error) error {
	lock, err := lockPlan(path)
	if err != nil {
		return err
	}
	defer lock.Close()
	p, err := Skim(path)
	if err != nil {
		return err
	}
	return change(p)
}

// markAll gives many tasks their statuses, by key, and writes each file once. It leaves p as it was read.
func (p *Plan) markAll(statuses map[string]string, boxes bool) (err error) {
	bySource := map[*source][]edit{}
	for _, t := range p.Tasks {
		if status, wanted := statuses[t.Key]; wanted {
			if status, err = p.admit(t, status); err != nil {
				return err
			}
			bySource[t.source] = append(bySource[t.source], t.editsFor(status, boxes)...)
		}
	}
	for s, edits := range bySource {
		if len(edits) > 0 {
			err = errors.Join(err, files.Replace(s.path, s.edited(inOrder(edits)...), 0o644))
		}
	}
	return err
}

// admit returns a status as the plan can hold it for t.
func (p *Plan) admit(t *Task, status string) (string, error) {
	if !statusWord().MatchString(status) {
		return "", fmt.Errorf("%q is not a status: give a word such as pending, in_progress or completed", status)
	}
	if p.Format != TaskFiles {
		status = meaning(status)
	}
	if t.statuses != nil && !slices.Contains(t.statuses, status) && status != t.Status {
		return "", fmt.Errorf("%s cannot say %q: use %s", p.marker(), status, strings.Join(t.statuses, ", "))
	}
	return status, nil
}

// marker names what holds a status, in a plan that cannot hold them all.
func (p *Plan) marker() string {
	if p.Format == Markdown {
		return "a checkbox"
	}
	return "a story only passes or not, and"
}

func (p *Plan) mark(t *Task, status string, boxes bool) (Change, error) {
	status, err := p.admit(t, status)
	if err != nil {
		return Change{}, err
	}
	change := Change{Key: t.Key, File: t.File, Status: t.Status, Previous: t.Status}
	edits := t.editsFor(status, boxes)
	if len(edits) == 0 {
		return change, nil
	}
	change.Status, change.Changed = status, true
	t.Status, t.Done = status, isDone(status)
	return change, t.save(inOrder(edits)...)
}

// editsFor returns none if the task has that status already.
func (t *Task) editsFor(status string, boxes bool) []edit {
	if status == t.Status || status == meaning(t.Status) {
		return nil
	}
	edits := t.restate(status)
	if boxes && t.boxes != nil && status == Completed {
		edits = append(edits, t.boxes()...)
	}
	return slices.DeleteFunc(edits, func(e edit) bool { return e.text == t.source.text[e.start:e.end] })
}

// inOrder also drops the second tick of a box that lies below two tasks.
func inOrder(edits []edit) []edit {
	slices.SortStableFunc(edits, func(a, b edit) int { return a.start - b.start })
	return slices.CompactFunc(edits, func(a, b edit) bool { return a.start == b.start && a.end == b.end && a.start < a.end })
}

// save writes the task's file. No further status can be given to a task of that file.
func (t *Task) save(edits ...edit) error {
	t.source = newSource(t.File, t.source.edited(edits...))
	return files.Replace(t.File, t.source.raw, 0o644)
}

// lockPlan locks the plan's folder: its file gets replaced, and a lock file
// would litter the user's tree.
func lockPlan(path string) (*flock.Flock, error) {
	at, err := locate(path)
	if err != nil {
		return nil, err
	}
	target, err := filepath.EvalSymlinks(at.files[0])
	if err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Dir(target), flock.SetFlag(os.O_RDONLY))
	return lock, lock.Lock()
}
