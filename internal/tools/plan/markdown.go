package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/plain"
)

// An outline gathers the tasks of a Markdown plan, a line at a time.
type outline struct {
	plan    *Plan
	source  *source
	lines   []line
	entries []*entry
	// headed holds the headings that are tasks, by their places in lines.
	headed map[int]item
	// open holds the tasks around the current line, outermost first.
	open []*entry
	// last is the task that loose prose belongs to, if any.
	last     *entry
	sections sections
	// margin is the least indentation of any checkbox.
	margin int
	// criteria is the label of the acceptance criteria that were being passed at the line scanned.
	criteria *line
	scanned  int
	lastID   string
	// warned is the last section whose boxes were said to be optional.
	warned *section
}

func parseMarkdown(s *source) (*Plan, error) {
	lines, unclosed := markdownLines(s)
	o := &outline{plan: &Plan{About: About{Path: s.path, Format: Markdown}}, source: s, lines: lines, margin: math.MaxInt, sections: newSections()}
	for _, l := range lines {
		if l.box == nil {
			continue
		}
		if l.kind == prose {
			o.margin = min(o.margin, l.indent)
		}
		if unclosed > 0 && l.number > unclosed {
			return nil, fmt.Errorf("%s:%d: this code fence or comment is never closed, and hides the checkbox on line %d: close it", s.path, unclosed, l.number)
		}
	}
	o.headed = taskHeadings(lines)
	for i := range lines {
		if o.take(i); len(o.entries) > maxTasks {
			return nil, tooLarge(s.path, maxTasks, "tasks")
		}
	}
	o.finish()
	o.noteFencedPlan()
	return o.plan, nil
}

// noteFencedPlan explains an empty plan that was copied from a chat, fence and all.
func (o *outline) noteFencedPlan() {
	if len(o.entries) > 0 {
		return
	}
	if at := slices.IndexFunc(o.lines, func(l line) bool { return l.kind == code && l.box != nil }); at >= 0 {
		o.plan.passOver(o.source, o.lines[at].number, "this box is in a code block: remove the fence around it")
	}
}

func (o *outline) take(i int) {
	l := o.lines[i]
	if l.speaks() {
		if mishap := plain.Mishap(l.raw); mishap != "" {
			o.plan.passOver(o.source, l.number, "%s", mishap)
		}
		o.leave(i)
		if o.takeTask(i) {
			return
		}
		if level, title := l.heading(); level > 0 && len(o.open) == 0 {
			o.last = nil
			o.sections.enter(level, title, len(o.entries) == 0)
		}
	}
	switch {
	case len(o.open) > 0:
		o.open[len(o.open)-1].take(l, l.isBox() && o.amongCriteria(i))
		return
	case l.isRule():
		o.last = nil
	case o.last != nil:
		o.last.tail = append(o.last.tail, l)
	default:
		o.sections.take(l)
	}
	if l.hasOpenBox() {
		o.plan.passOver(o.source, l.number, "this box is not read as a task: begin its line with `- [ ]`")
	}
}

// leave closes the tasks that end before a line.
func (o *outline) leave(i int) {
	if _, ok := o.headed[i]; ok {
		o.open = nil
	}
	for len(o.open) > 0 && !o.open[len(o.open)-1].holds(o.lines[i], o.lines[i-1]) {
		o.open = o.open[:len(o.open)-1]
	}
}

// takeTask adds the task that a line begins, if it begins one.
func (o *outline) takeTask(i int) bool {
	l := o.lines[i]
	if it, ok := o.headed[i]; ok {
		o.add(it, i).headed = true
		return true
	}
	var parent entry
	if len(o.open) > 0 {
		parent = *o.open[len(o.open)-1]
	}
	if l.box == nil || parent.headed {
		return false
	}
	it := parseItem(l.box)
	if l.box.status == "" {
		o.noteLetter(l, it, it.numbered(parent.item.id))
		return false
	}
	if len(o.open) > 0 && l.indent > o.margin && (!it.numbered(parent.item.id) || o.amongCriteria(i) && l.indent > o.criteria.indent) {
		return false
	}
	o.add(it, i)
	return true
}

// noteLetter warns of a letter or digit in a box, unless it is a footnote or explains [P].
func (o *outline) noteLetter(l line, it item, numbered bool) {
	if mark := l.box.mark; numbered || len(o.open) == 0 && mark != "P" && !isNumber(mark) {
		o.plan.passOver(o.source, l.number, "[%s] is not a checkbox, so %s is not a task: write [ ] or [x]", mark, cmp.Or(it.id, "this"))
	}
}

// amongCriteria reports that a line stands under a label such as "Acceptance
// criteria". Few lines need to know, so the labels are looked for only now.
func (o *outline) amongCriteria(i int) bool {
	for ; o.scanned <= i; o.scanned++ {
		l := o.lines[o.scanned]
		if !l.speaks() {
			continue
		}
		if o.criteria != nil && !continues(*o.criteria, l) {
			o.criteria = nil
		}
		if name, value := parseLabel(l); name == acceptanceField && (value == "" || l.indent > o.margin) {
			o.criteria = &l
		}
	}
	return o.criteria != nil
}

// isAside picks out a checkbox among the criteria of a plan whose real tasks are
// elsewhere. It counts as a task, but is nobody's work.
func (o *outline) isAside(it item, i int) bool {
	if it.numbered(o.lastID) || it.id != "" && letters(it.id) == letters(o.lastID) || !o.lines[i].isBox() {
		return false
	}
	if len(o.headed) > 0 && checklistHeading().MatchString(o.sections.current.title) {
		return true
	}
	return (o.lastID != "" || len(o.headed) > 0 || o.lines[i].indent > o.margin) && o.amongCriteria(i)
}

func (o *outline) add(it item, i int) *entry {
	l, aside := o.lines[i], o.isAside(it, i)
	if level, _ := l.heading(); level > 0 && len(o.open) == 0 {
		o.sections.climb(level)
	}
	t := &Task{
		ID: it.id, Title: it.title, Phase: o.sections.phase,
		Parallel: it.has("P"), Checkpoint: it.has("VERIFY"), Sequential: it.has("SEQUENTIAL"), Optional: it.optional || aside,
		File: o.source.path, Line: l.number, source: o.source,
	}
	if len(o.open) > 0 {
		t.parent = o.open[len(o.open)-1].task
	} else if o.last != nil {
		o.sections.lead(o.last.cutLeadIn())
	}
	t.spot = o.sections.claim()
	if aside && len(o.headed) > 0 && isOpen(l) && o.warned != o.sections.current {
		o.warned = o.sections.current
		o.plan.passOver(o.source, l.number, "the boxes here are steps of no task, so they are optional")
	}
	e := &entry{task: t, item: it, lines: []line{l}}
	o.plan.Tasks, o.entries, o.last = append(o.plan.Tasks, t), append(o.entries, e), nil
	if !aside {
		o.open, o.last, o.lastID = append(o.open, e), e, it.id
		o.criteria, o.scanned = nil, i+1
	}
	return e
}

func (o *outline) finish() {
	o.dropCounts()
	for _, e := range o.entries {
		if e.task.ID == "" {
			e.task.ID = Slug(e.task.Title)
		}
		e.readStatus()
		e.task.details = e.describe
		e.task.restate = func(status string) []edit { return e.restate(status, o.tickNear(e)) }
		e.task.boxes = func() []edit { return e.tickSteps(o.tickNear(e)) }
		for _, l := range e.leftOpen() {
			o.plan.passOver(o.source, l.number, "this box is open, but %s above it is ticked, so it does not run: tick the one or untick the other", e.task.ID)
		}
	}
	o.adoptByNumber()
	o.readDependencies()
	o.plan.Title, o.plan.background = o.sections.title, o.sections.background
	o.readChecks(o.sections.top.find("validation commands"))
}

// adoptByNumber makes 2.1 a subtask of a plain 2 above it, indented or not.
func (o *outline) adoptByNumber() {
	latest := map[string]*Task{}
	for _, t := range o.plan.Tasks {
		if parent := latest[t.ID[:max(0, strings.LastIndex(t.ID, "."))]]; t.parent == nil && parent != nil {
			if parent.describe(); parent.Verify == "" && parent.Commit == "" {
				t.parent = parent
			}
		}
		latest[t.ID] = t
	}
}

func (o *outline) readChecks(lines []line) {
	for _, l := range lines {
		if text := bullet().ReplaceAllString(l.text, ""); l.speaks() && l.box == nil && (text != l.text || strings.HasPrefix(text, "`")) {
			o.plan.addCheck(o.source, l.number, text)
		}
	}
	if scripts, _ := scriptsIn(lines); !slices.ContainsFunc(scripts, hasPlaceholder) {
		o.plan.Checks = append(o.plan.Checks, scripts...)
	}
}

// tickNear returns the mark of the nearest ticked box, such as x or X.
func (o *outline) tickNear(e *entry) string {
	tick, least := "x", math.MaxInt
	for _, other := range o.entries {
		for _, l := range other.ownBoxes() {
			if distance := max(l.number-e.task.Line, e.task.Line-l.number); l.box.status == Completed && distance < least {
				tick, least = l.box.mark, distance
			}
		}
	}
	return tick
}
