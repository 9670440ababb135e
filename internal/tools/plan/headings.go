package plan

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
)

var (
	taskHeading     = lazy.Compile(`^[*_]*(?i:task|iteration)\s+#?([A-Za-z-]*\d+[A-Za-z]?(?:\.\d+[a-z]?)*|[A-Z])[*_]*(?:\s*[:.—–-][*_]*(?:\s+|$)|\s+(\()|$)(.*)$`)
	numberedHeading = lazy.Compile(`^(\d+)[.)]\s+(.+)$`)
	boldStep        = lazy.Compile(`^\*\*Step \d`)
	// headingTick ends a heading that has no steps to tick.
	headingTick = lazy.Compile(`\s*(?:\[[ xX]\]|✅|\((?i:done|completed?)\))\s*$`)
)

// taskHeadings finds the headings such as "Task 2: Title" whose boxes are their
// steps. One over boxes with ids or fields of their own only groups those. One
// with no box is a task in a plan where others have steps.
func taskHeadings(lines []line) map[int]item {
	found, hasSteps := map[int]item{}, false
	for i, l := range lines {
		it, ok := parseTaskHeading(l)
		if !ok {
			continue
		}
		body, hasSubtasks := underHeading(lines, i)
		hasBoxes := slices.ContainsFunc(body, line.isBox)
		if holdsTasks(body) || hasSubtasks && !hasBoxes {
			continue
		}
		found[i] = it
		hasSteps = hasSteps || hasBoxes || slices.ContainsFunc(body, func(l line) bool { return l.speaks() && boldStep().MatchString(l.text) })
	}
	if !hasSteps {
		return numberedHeadings(lines)
	}
	return found
}

// numberedHeadings finds the headings such as "2. Title" that have steps. As a
// rule these only group tasks, so one of them must list its files as a task does.
func numberedHeadings(lines []line) map[int]item {
	found, listsFiles := map[int]item{}, false
	for i := range lines {
		level, title := lines[i].heading()
		if level == 0 || lines[i].box != nil {
			continue
		}
		m := numberedHeading().FindStringSubmatch(headingTick().ReplaceAllString(title, ""))
		if m == nil {
			continue
		}
		body, _ := underHeading(lines, i)
		first := slices.IndexFunc(body, line.isBox)
		if first < 0 || holdsTasks(body) || slices.ContainsFunc(body, isHeading) {
			continue
		}
		it := item{id: m[1], named: "task"}
		it.readTitle(m[2])
		found[i], listsFiles = it, listsFiles || slices.ContainsFunc(body[:first], isFilesLabel)
	}
	if !listsFiles {
		return nil
	}
	return found
}

func isHeading(l line) bool {
	level, _ := l.heading()
	return level > 0
}

func isFilesLabel(l line) bool {
	name, _ := parseLabel(l)
	return name == filesField
}

// holdsTasks reports boxes that are more than steps.
func holdsTasks(body []line) bool { return slices.ContainsFunc(body, hasOwnID) || hasOwnField(body) }

func parseTaskHeading(l line) (it item, ok bool) {
	level, title := l.heading()
	if level == 0 || l.box != nil {
		return it, false
	}
	m := taskHeading().FindStringSubmatch(headingTick().ReplaceAllString(title, ""))
	if m == nil {
		return it, false
	}
	it.id, it.named = m[1], "task"
	it.readTitle(m[2] + strings.TrimSuffix(m[3], title[:len(title)-len(strings.TrimLeft(title, "*_"))]))
	return it, true
}

// underHeading returns the lines up to the next heading of that level, or of another task.
func underHeading(lines []line, at int) (body []line, hasSubtasks bool) {
	own, _ := lines[at].heading()
	for i := at + 1; i < len(lines); i++ {
		level, _ := lines[i].heading()
		if _, isTask := parseTaskHeading(lines[i]); isTask || level > 0 && level <= own {
			return lines[at+1 : i], level > own
		}
	}
	return lines[at+1:], false
}

// hasOwnID reports a box such as 1.2 or T003, but not "Step 2" or "2.".
func hasOwnID(l line) bool {
	if !l.isBox() {
		return false
	}
	it := parseItem(l.box)
	return it.named != "step" && it.numbered("") && (!isNumber(it.id) || it.named == "task")
}

// hasOwnField reports a box, other than "Step 2", with a Verify or a Commit indented under it.
func hasOwnField(body []line) bool {
	var box line
	for _, l := range body {
		switch {
		case !l.speaks():
		case box.isBox() && l.indent > box.indent:
			if name, _ := parseLabel(l); (name == verifyField || name == commitField) && parseItem(box.box).named != "step" {
				return true
			}
		default:
			box = l
		}
	}
	return false
}

func saysDone(heading line) bool {
	tick := headingTick().FindString(heading.raw)
	return tick != "" && !strings.Contains(tick, "[ ]")
}

func restateHeading(heading line, status string) edit {
	end := heading.offset + len(strings.TrimRight(heading.raw, " \t"))
	e := edit{start: end, end: end}
	if at := headingTick().FindStringIndex(heading.raw); at != nil {
		e.start = heading.offset + at[0]
	}
	if status == Completed {
		e.text = " [x]"
	}
	return e
}
