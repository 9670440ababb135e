package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
)

var phaseHeading = lazy.Compile(`(?i)^\W*phase\b`)

// An entry is a task of a tasks.md and the lines that belong to it.
type entry struct {
	task *Task
	item item
	// lines begins with the checkbox's own, and leaves out those of subtasks.
	lines []line
}

// An outline gathers the tasks of a tasks.md, a line at a time.
type outline struct {
	plan    *Plan
	source  *source
	entries []*entry
	// open holds the tasks around the current line, outermost first.
	open []*entry
	// margin is the least indentation of any checkbox.
	margin int
	// criteria is the label of the acceptance criteria being passed, if any.
	criteria   *line
	lastID     string
	phase      string
	phaseLevel int
}

func parseMarkdown(s *source) (*Plan, error) {
	lines, unclosed := markdownLines(s)
	o := outline{plan: &Plan{About: About{Path: s.path, Format: Markdown}}, source: s, margin: math.MaxInt}
	for _, l := range lines {
		if _, ok := parseItem(l); ok {
			o.margin = min(o.margin, l.indent)
		}
		if unclosed > 0 && l.number > unclosed && checkbox().MatchString(l.text) {
			return nil, fmt.Errorf("%s:%d: this code fence or comment is never closed, and hides the checkbox on line %d: close it", s.path, unclosed, l.number)
		}
	}
	for _, l := range lines {
		o.take(l)
	}
	for _, e := range o.entries {
		e.describe()
		e.task.restate = o.restater(e)
	}
	o.adoptByNumber()
	o.readDependencies()
	return o.plan, nil
}

func (o *outline) take(l line) {
	if l.kind == prose && l.text != "" && !l.isFence() {
		o.leave(l)
		if it, ok := parseItem(l); ok && o.isTask(it, l) {
			o.add(it, l)
			return
		}
		o.noteLabel(l)
	}
	if len(o.open) > 0 {
		e := o.open[len(o.open)-1]
		e.lines = append(e.lines, l)
	}
}

// leave closes the tasks and the criteria that end before this line.
func (o *outline) leave(l line) {
	for len(o.open) > 0 && !o.open[len(o.open)-1].holds(l) {
		o.open = o.open[:len(o.open)-1]
	}
	if o.criteria != nil && !continues(*o.criteria, l) {
		o.criteria = nil
	}
}

func (e *entry) holds(l line) bool {
	first, last := e.lines[0], e.lines[len(e.lines)-1]
	ownLevel, _ := first.heading()
	level, _ := l.heading()
	switch {
	case ownLevel > 0:
		return level == 0 || level > ownLevel
	case l.indent > first.indent:
		return true
	case level > 0 || checkbox().MatchString(l.text) || strings.HasPrefix(l.text, "---"):
		return false
	}
	name, _ := parseLabel(l)
	return l.indent == first.indent && name != "" && name != otherField || last.text != "" && l.indent >= first.indent
}

func (o *outline) isTask(it item, l line) bool {
	parentID := ""
	if len(o.open) > 0 {
		parentID = o.open[len(o.open)-1].item.id
	}
	if _, known := boxStatuses[it.box]; !known {
		if it.numbered(parentID) {
			o.plan.Warnings = append(o.plan.Warnings, fmt.Sprintf("%s:%d: [%s] is not a checkbox, so %s is not a task: write [ ] or [x]", o.source.path, l.number, it.box, it.id))
		}
		return false
	}
	return l.indent <= o.margin || it.numbered(parentID) && (o.criteria == nil || l.indent <= o.criteria.indent)
}

// isCriterion picks out an unindented checkbox among the criteria of a plan
// whose real tasks have ids. It counts as a task, but is nobody's work.
func (o *outline) isCriterion(it item) bool {
	return o.criteria != nil && o.lastID != "" && !it.numbered(o.lastID) && (it.id == "" || letters(it.id) != letters(o.lastID))
}

func (o *outline) add(it item, l line) {
	t := &Task{
		ID: cmp.Or(it.id, Slug(it.title)), Title: it.title, Status: boxStatuses[it.box], Phase: o.phase,
		Parallel: it.tags["P"], Checkpoint: it.tags["VERIFY"], Sequential: it.tags["SEQUENTIAL"],
		Optional: it.optional || it.tags["OPTIONAL"] || o.isCriterion(it),
		File:     o.source.path, Line: l.number, source: o.source,
	}
	t.Done = t.Status == Completed
	if len(o.open) > 0 {
		t.parent = o.open[len(o.open)-1].task
	}
	e := &entry{task: t, item: it, lines: []line{l}}
	o.plan.Tasks, o.entries = append(o.plan.Tasks, t), append(o.entries, e)
	if !o.isCriterion(it) {
		o.open, o.criteria, o.lastID = append(o.open, e), nil, it.id
	}
}

// noteLabel keeps track of the plan's title, the phase and lists of criteria.
func (o *outline) noteLabel(l line) {
	if name, value := parseLabel(l); name == acceptanceField && (value == "" || l.indent > o.margin) {
		o.criteria = &l
	}
	level, title := l.heading()
	switch {
	case level == 0 || l.indent > 0 && len(o.open) > 0:
	case level == 1 && o.plan.Title == "" && len(o.entries) == 0 && !phaseHeading().MatchString(title):
		o.plan.Title = title
	case phaseHeading().MatchString(title):
		o.phase, o.phaseLevel = title, level
	case level <= o.phaseLevel || o.phaseLevel == 0:
		o.phase, o.phaseLevel = title, 0
	}
}

// adoptByNumber makes 2.1 a subtask of a plain 2 above it, indented or not.
func (o *outline) adoptByNumber() {
	latest := map[string]*Task{}
	for _, t := range o.plan.Tasks {
		parent := latest[t.ID[:max(0, strings.LastIndex(t.ID, "."))]]
		if t.parent == nil && parent != nil && parent.Verify == "" && parent.Commit == "" {
			t.parent = parent
		}
		latest[t.ID] = t
	}
}

// restater returns the function that sets a task's checkbox. A tick is x or X,
// as the nearest tick in the file is.
func (o *outline) restater(e *entry) func(string) (edit, error) {
	return func(status string) (edit, error) {
		box, ok := map[string]string{Pending: " ", Completed: "x", "in_progress": "-", "queued": "~"}[status]
		if !ok {
			return edit{}, fmt.Errorf("a checkbox cannot say %q: use pending, in_progress, queued or completed", status)
		}
		ticked := slices.DeleteFunc(slices.Clone(o.entries), func(other *entry) bool { return !other.task.Done })
		if status == Completed && len(ticked) > 0 {
			distance := func(other *entry) int { return max(other.task.Line-e.task.Line, e.task.Line-other.task.Line) }
			box = slices.MinFunc(ticked, func(a, b *entry) int { return distance(a) - distance(b) }).item.box
		}
		l := e.lines[0]
		return edit{l.offset + strings.Index(l.raw, "[") + 1, l.offset + strings.Index(l.raw, "]"), box}, nil
	}
}
