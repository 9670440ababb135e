package scratchpad

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/text/lists"
)

// A Status is how far a task has come.
type Status string

// Open and InProgress tasks are unfinished.
const (
	Open       Status = "open"
	InProgress Status = "in_progress"
	Closed     Status = "closed"
	Failed     Status = "failed"
)

const defaultPriority = 3

// A Task is one line of tasks.jsonl. Its times are in RFC 3339.
type Task struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
	Key         string `json:"key,omitempty"`
	Status      Status `json:"status"`
	// Priority runs from 1, the most urgent, to 5.
	Priority  int      `json:"priority"`
	BlockedBy []string `json:"blocked_by"`
	LoopID    string   `json:"loop_id,omitempty"`
	Created   string   `json:"created"`
	Started   string   `json:"started,omitempty"`
	Closed    string   `json:"closed,omitempty"`
}

// Tasks is the path of a tasks.jsonl.
type Tasks string

// List returns every task that can be read, in the file's order.
func (t Tasks) List() ([]Task, error) {
	f, err := readFile(string(t))
	return parseLedger(f.text).tasks(), err
}

// Unreadable returns the numbers of the lines that List passes over.
func (t Tasks) Unreadable() (lines []int, err error) {
	f, err := readFile(string(t))
	for i, line := range parseLedger(f.text) {
		if line.task == nil && strings.TrimSpace(line.text) != "" {
			lines = append(lines, i+1)
		}
	}
	return lines, err
}

// Pending returns a loop's unfinished tasks, most urgent first, and those of
// them that are ready: open, with every blocker closed. An empty loopID stands
// for all loops.
func (t Tasks) Pending(loopID string) (unfinished, ready []Task, err error) {
	all, err := t.List()
	closed := map[string]bool{}
	for _, task := range all {
		closed[task.ID] = task.Status == Closed
	}
	slices.SortStableFunc(all, func(a, b Task) int { return cmp.Compare(a.Priority, b.Priority) })
	for _, task := range all {
		if task.Status != Open && task.Status != InProgress || loopID != "" && task.LoopID != loopID {
			continue
		}
		unfinished = append(unfinished, task)
		if task.Status == Open && !slices.ContainsFunc(task.BlockedBy, func(id string) bool { return !closed[id] }) {
			ready = append(ready, task)
		}
	}
	return unfinished, ready, err
}

// Put adds an open task with the draft's title, description, key, priority,
// blockers and loop. If a task has that key already it takes those of them
// that are set, and keeps its status.
func (t Tasks) Put(draft Task) (Task, error) {
	if strings.TrimSpace(draft.Title) == "" {
		return Task{}, errors.New("a task needs a title")
	}
	var task Task
	err := update(string(t), func(text string) (string, error) {
		l := parseLedger(text)
		at := l.index(func(old *Task) bool { return draft.Key != "" && old.Key == draft.Key })
		if at < 0 {
			now := time.Now()
			fresh := Task{ID: newID("task", now, text), Key: draft.Key, Status: Open, Priority: defaultPriority, Created: timestamp(now)}
			at, l = len(l), append(l, line{task: &fresh})
		}
		task = l[at].task.revised(draft)
		if err := l.checkBlockers(task.ID, draft.BlockedBy); err != nil {
			return "", err
		}
		return l.with(at, task)
	})
	return task, err
}

// SetStatus moves a task on or back. A task that becomes unfinished joins the
// loop, if one is given.
func (t Tasks) SetStatus(id string, status Status, loopID string) (Task, error) {
	var task Task
	err := update(string(t), func(text string) (string, error) {
		l := parseLedger(text)
		at := l.indexOf(id)
		if at < 0 {
			return "", errNoTask(id)
		}
		task = l[at].task.moved(status, loopID, timestamp(time.Now()))
		return l.with(at, task)
	})
	return task, err
}

func (t Task) revised(draft Task) Task {
	t.Title = draft.Title
	t.Description = cmp.Or(draft.Description, t.Description)
	t.Priority = min(max(cmp.Or(draft.Priority, t.Priority), 1), 5)
	t.LoopID = cmp.Or(draft.LoopID, t.LoopID)
	if draft.BlockedBy != nil || t.BlockedBy == nil {
		t.BlockedBy = lists.OrEmpty(draft.BlockedBy)
	}
	return t
}

func (t Task) moved(status Status, loopID, now string) Task {
	switch status {
	case InProgress:
		t.Started, t.Closed, t.LoopID = cmp.Or(t.Started, now), "", cmp.Or(loopID, t.LoopID)
	case Open:
		t.Closed, t.LoopID = "", cmp.Or(loopID, t.LoopID)
	default:
		if status != t.Status {
			t.Closed = now
		}
	}
	t.Status = status
	return t
}

func timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }

func errNoTask(id string) error {
	return fmt.Errorf("task %s not found: `ralph tools task list --all` shows the ids", id)
}
