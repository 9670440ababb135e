package scratchpad

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/text/charset"
	"github.com/ralph/ralph/internal/text/jsonline"
	"github.com/ralph/ralph/internal/text/lists"
)

// A ledger is tasks.jsonl, line by line.
type ledger []line

// A line has no task if it cannot be read.
type line struct {
	text string
	task *Task
}

var taskFields = strings.Fields("id title description key status priority blocked_by loop_id created started closed")

func parseLedger(text string) ledger {
	var l ledger
	for text := range strings.Lines(text) {
		l = append(l, line{strings.TrimSuffix(text, "\n"), parseTask(readable(text))})
	}
	return l
}

func parseTask(text string) *Task {
	stored := struct {
		Task
		// A script may have written 2.0 or "2".
		Priority json.Number `json:"priority"`
	}{Task: Task{Status: Open, Priority: defaultPriority}}
	if json.Unmarshal([]byte(text), &stored) != nil || stored.ID == "" {
		return nil
	}
	task := stored.Task
	if priority, err := stored.Priority.Float64(); err == nil {
		task.Priority = int(priority)
	}
	task.Status = Status(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(string(task.Status))), "-", "_"))
	task.BlockedBy = lists.OrEmpty(task.BlockedBy)
	if !slices.Contains([]Status{Open, InProgress, Closed, Failed}, task.Status) {
		return nil
	}
	return &task
}

func (l ledger) tasks() []Task {
	var tasks []Task
	for _, line := range l {
		if line.task != nil {
			tasks = append(tasks, *line.task)
		}
	}
	return tasks
}

func (l ledger) index(match func(*Task) bool) int {
	return slices.IndexFunc(l, func(line line) bool { return line.task != nil && match(line.task) })
}

func (l ledger) indexOf(id string) int {
	return l.index(func(t *Task) bool { return t.ID == id })
}

// checkBlockers refuses blockers that would keep a task from ever being ready.
func (l ledger) checkBlockers(id string, blockers []string) error {
	for _, blocker := range blockers {
		if l.indexOf(blocker) < 0 {
			return fmt.Errorf("blocker: %w", errNoTask(blocker))
		}
		if l.waitsFor(blocker, id, map[string]bool{}) {
			return fmt.Errorf("%s cannot be blocked by %s: it would wait for itself", id, blocker)
		}
	}
	return nil
}

func (l ledger) waitsFor(id, target string, seen map[string]bool) bool {
	at := l.indexOf(id)
	if id == target || at < 0 || seen[id] {
		return id == target
	}
	seen[id] = true
	return slices.ContainsFunc(l[at].task.BlockedBy, func(next string) bool { return l.waitsFor(next, target, seen) })
}

// with returns the ledger's text with one line rewritten.
func (l ledger) with(at int, task Task) (string, error) {
	known, err := jsonline.Marshal(task)
	if err != nil {
		return "", err
	}
	old := gjson.Parse(charset.Verbatim([]byte(l[at].text)))
	l[at].text = "{" + strings.Join(append(knownFields(gjson.ParseBytes(known), old), unknownFields(old)...), ",") + "}"
	var b strings.Builder
	for _, line := range l {
		b.WriteString(line.text + "\n")
	}
	return b.String(), nil
}

// knownFields returns a task's members. A text that has not changed stays as
// it was written, with any stray bytes.
func knownFields(task, old gjson.Result) (members []string) {
	for key, value := range task.ForEach {
		if was := old.Get(key.Str); was.Str != "" && charset.Decode([]byte(was.Str)) == value.Str {
			value = was
		}
		members = append(members, key.Raw+":"+value.Raw)
	}
	return members
}

// unknownFields returns the members that a Task has no place for.
func unknownFields(old gjson.Result) (members []string) {
	for key, value := range old.ForEach {
		if !slices.Contains(taskFields, strings.ToLower(key.Str)) {
			members = append(members, key.Raw+":"+value.Raw)
		}
	}
	return members
}
