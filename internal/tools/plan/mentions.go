package plan

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
)

var (
	dependsPhrase = lazy.Compile(`(?i)(?:\b(not|n't|never|nothing)\s+)?\b(?:depends?(?:\s+on)?|blocked\s+by|deps|\(after|\(requires)\b:?\s*`)
	// nextMention takes one id of a list, or two as a range.
	nextMention = lazy.Compile(`^(?:[\s,&+/]|and\b|\([^()]*\))*((?i:tasks?)\s+)?(` + idPattern + `)\b(?:\s*(?:[-–—]|\.\.+|to|through)\s*(` + idPattern + `)\b)?`)
	emphasis    = strings.NewReplacer("*", "", "`", "", "[", "", "]", "", "#", "")
)

// readDependencies reads "(depends on T012, T013)" in a title, and fields such
// as "Depends on: 1.1-1.3". This is prose, so only the plan's own ids count.
func (o *outline) readDependencies() {
	ids := make([]string, len(o.plan.Tasks))
	for i, t := range o.plan.Tasks {
		ids[i] = t.ID
	}
	for _, e := range o.entries {
		fields := readFields(e.lines[1:])
		for _, list := range allItems(fields[dependsField]) {
			e.task.DependsOn = append(e.task.DependsOn, mentions(emphasis.Replace(list), ids, true)...)
		}
		title := emphasis.Replace(e.wrappedTitle())
		for _, at := range dependsPhrase().FindAllStringSubmatchIndex(title, -1) {
			if negated := at[2] >= 0; !negated {
				e.task.DependsOn = append(e.task.DependsOn, mentions(title[at[1]:], ids, false)...)
			}
		}
		e.task.DependsOn = slices.DeleteFunc(e.task.DependsOn, func(id string) bool { return id == e.task.ID })
	}
}

func (e *entry) wrappedTitle() string {
	title := e.task.Title
	for _, l := range e.lines[1:] {
		if name, _ := parseLabel(l); l.text == "" || name != "" || bullet().MatchString(l.text) {
			break
		}
		title += " " + l.text
	}
	return title
}

// mentions returns the ids listed at the start of text. Unless it is surely a
// list of tasks, a bare number is none: "depends on 3 services".
func mentions(text string, ids []string, surely bool) []string {
	var found []string
	for m := nextMention().FindStringSubmatch(text); m != nil; m = nextMention().FindStringSubmatch(text) {
		text, surely = text[len(m[0]):], surely || m[1] != ""
		from, to := m[2], m[3]
		if start, end, ok := strings.Cut(from, "-"); ok && !slices.Contains(ids, from) {
			from, to = start, end
		}
		first, last := slices.Index(ids, from), slices.Index(ids, to)
		if first >= 0 && (surely || strings.Trim(from, "0123456789") != "") {
			found = append(found, ids[first:max(first, last)+1]...)
		}
	}
	return found
}
