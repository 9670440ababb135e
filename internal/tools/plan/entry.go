package plan

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/lists"
)

var (
	leadIn        = lazy.Compile(`^(?:\*\*[^*]+\*\*:?|.*:[*_]*)$`)
	commitCommand = lazy.Compile(`(?m)\bgit commit -a?m "([^"$\n]+)"`)
	openBox       = lazy.Compile(`\[ \]|[☐⬜]`)
	// oddBox is an open box at the start of a line, as an export or another keyboard writes it.
	oddBox = lazy.Compile(`^(?:\\?[-*+•]\s*|\d+\\?[.)]\s+)?(?:\\\[ \\?\]|[［【][ \x{3000}]?[］】])`)
)

// An entry is a task of a Markdown plan and the lines that belong to it.
type entry struct {
	task *Task
	item item
	// headed marks a task that is a heading with no box. Its steps say whether it is done.
	headed bool
	// lines begins with the task's own, and leaves out those of subtasks.
	lines []line
	// tail is the prose that follows those, up to the next task, heading or rule.
	tail []line
	// steps and criteria are the lines with boxes that are no tasks.
	steps, criteria []line
}

func (l line) isBox() bool { return l.kind == prose && l.box != nil && l.box.status != "" }

// hasOpenBox finds what a person would take for one anywhere in a line, as in a table or a quotation.
func (l line) hasOpenBox() bool {
	return l.hasOddBox() || l.kind == prose && strings.ContainsAny(l.text, "[☐⬜") && openBox().MatchString(codeSpan().ReplaceAllString(l.text, ""))
}

func (l line) hasOddBox() bool {
	return l.kind == prose && l.box == nil && strings.ContainsAny(l.text, `\［【`) && oddBox().MatchString(l.text)
}

// holds reports that a line, which follows last, is still within the task.
func (e *entry) holds(l, last line) bool {
	first := e.lines[0]
	ownLevel, _ := first.heading()
	level, _ := l.heading()
	switch {
	case ownLevel > 0:
		return level == 0 || level > ownLevel
	case l.indent > first.indent:
		return true
	case level > 0 || l.box != nil || l.hasOddBox() || l.isRule():
		return false
	}
	name, _ := parseLabel(l)
	return l.indent == first.indent && name != "" && name != otherField || last.text != "" && l.indent >= first.indent
}

func (e *entry) take(l line, isCriterion bool) {
	e.lines = append(e.lines, l)
	if isCriterion {
		e.criteria = append(e.criteria, l)
	} else if l.isBox() {
		e.steps = append(e.steps, l)
	}
}

// cutLeadIn takes back a last line such as "**Backend:**", which is about the tasks that follow.
func (e *entry) cutLeadIn() []line {
	for i, l := range slices.Backward(e.tail) {
		if l.text == "" {
			continue
		}
		if l.speaks() && leadIn().MatchString(l.text) {
			e.tail = e.tail[:i]
			return []line{l}
		}
		break
	}
	return nil
}

// ownBoxes returns the lines whose boxes say whether the task is done.
func (e *entry) ownBoxes() []line {
	if e.headed {
		return slices.Concat(e.steps, e.criteria)
	}
	return e.lines[:1]
}

func isOpen(l line) bool { return l.box.status != Completed && !isDropped(l.box.status) }

func (e *entry) readStatus() {
	t, boxes := e.task, e.ownBoxes()
	switch t.Status, t.statuses, t.tickLine = Pending, openOrDone, t.Line; {
	case !e.headed:
		t.Status, t.statuses = boxes[0].box.status, []string{Pending, InProgress, queued, Completed}
	case len(boxes) > 0:
		t.Status, t.tickLine = statusOfSteps(boxes), boxes[len(boxes)-1].number
	case saysDone(e.lines[0]):
		t.Status = Completed
	}
	t.Done, t.ownWork = t.Status == Completed, e.headed
}

// statusOfSteps lets one step that says "keep off" hold the whole task back.
func statusOfSteps(steps []line) string {
	status := Completed
	for _, l := range lists.Filter(steps, isOpen) {
		if !isRunnable(l.box.status) {
			return l.box.status
		}
		status = Pending
	}
	return status
}

// leftOpen returns the lines of a finished task that still have an open box. Criteria are no work.
func (e *entry) leftOpen() []line {
	if !e.task.Done {
		return nil
	}
	return lists.Filter(e.lines[1:], func(l line) bool {
		if l.isBox() {
			return isOpen(l) && !slices.Contains(e.criteria, l)
		}
		return l.hasOpenBox()
	})
}

func (e *entry) restate(status, tick string) (edits []edit) {
	boxes := e.ownBoxes()
	if len(boxes) == 0 {
		return []edit{restateHeading(e.lines[0], status)}
	}
	mark := map[string]string{Pending: " ", InProgress: "-", queued: "~", Completed: tick}[status]
	for _, l := range boxes {
		if !e.headed || isOpen(l) || l.box.status == Completed && status != Completed {
			edits = append(edits, l.withMark(mark))
		}
	}
	return edits
}

// tickSteps ticks the open boxes that restate leaves alone, other than criteria.
func (e *entry) tickSteps(tick string) (edits []edit) {
	for _, l := range e.steps {
		if isOpen(l) && !e.headed {
			edits = append(edits, l.withMark(tick))
		}
	}
	return edits
}

func (l line) withMark(mark string) edit {
	return edit{l.offset + strings.Index(l.raw, "[") + 1, l.offset + strings.Index(l.raw, "]"), mark}
}

func (e *entry) describe() {
	t := e.task
	t.Text = strings.TrimSuffix(joinLines(slices.Concat(e.lines, e.tail)), "\n\n---")
	t.applyFields(readFields(e.fieldLines()))
	if t.Files == nil {
		t.Files = slices.DeleteFunc(spansOf(t.Title), func(span string) bool { return !pathInText().MatchString(span) })
	}
	if e.headed && t.Commit == "" && !t.NoCommit {
		if commits := commitCommand().FindAllStringSubmatch(t.Text, -1); len(commits) == 1 {
			t.Commit = commits[0][1]
		}
	}
}

// fieldLines leaves out a heading's steps, and what stands under them: a
// command there is for that moment, and may be meant to fail.
func (e *entry) fieldLines() (lines []line) {
	if !e.headed {
		return e.lines[1:]
	}
	inStep, last := false, 0
	if len(e.steps) > 0 {
		last = e.steps[len(e.steps)-1].number
	}
	for _, l := range e.lines[1:] {
		switch {
		case l.isBox() && !slices.Contains(e.criteria, l), l.speaks() && boldStep().MatchString(l.text):
			inStep = true
		case l.speaks() && l.number > last && last > 0 && l.indent == 0 && strings.IndexAny(l.text, "*#") == 0:
			inStep = false
		}
		if !inStep {
			lines = append(lines, l)
		}
	}
	return lines
}
