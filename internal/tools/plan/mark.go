package plan

import (
	"fmt"
	"os"
	"path/filepath"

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

// Mark gives a task of the plan at path a status. Several processes may mark
// one plan at once.
func Mark(path, name, status string) (Change, error) {
	if status = normalStatus(status); !statusWord().MatchString(status) {
		return Change{}, fmt.Errorf("%q is not a status: give a word such as pending, in_progress or completed", status)
	}
	lock, err := lockPlan(path)
	if err != nil {
		return Change{}, err
	}
	defer lock.Close()
	p, err := Read(path)
	if err != nil {
		return Change{}, err
	}
	t, err := p.find(name)
	if err != nil {
		return Change{}, err
	}
	if isDone(status) && p.Format != TaskFiles {
		status = Completed
	}
	return t.mark(status)
}

func (t *Task) mark(status string) (Change, error) {
	change := Change{Key: t.Key, File: t.File, Status: t.Status, Previous: t.Status}
	if status == t.Status || status == Completed && t.Done {
		return change, nil
	}
	e, err := t.restate(status)
	if err != nil || e.text == t.source.text[e.start:e.end] {
		return change, err
	}
	change.Status, change.Changed = status, true
	return change, files.Replace(t.File, t.source.edited(e), 0o644)
}

// lockPlan locks the plan's folder: its file gets replaced, and a lock file
// would litter the user's tree.
func lockPlan(path string) (*flock.Flock, error) {
	files, err := locate(path)
	if err != nil {
		return nil, err
	}
	target, err := filepath.EvalSymlinks(files[0])
	if err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Dir(target), flock.SetFlag(os.O_RDONLY))
	return lock, lock.Lock()
}
