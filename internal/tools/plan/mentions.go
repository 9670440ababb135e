package plan

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
)

var (
	dependsPhrase = lazy.Compile(`(?i)(?:\b(not|n't|never|nothing)\s+)?\b(?:depends?(?:\s+on)?|blocked\s+by|deps?|\(after|\(requires)\b:?\s*`)
	// nextMention takes one id of a list, or two as a range.
	nextMention = lazy.Compile(`^(?:[\s,，、&+/]|and\b|\([^()]*\))*((?i:tasks?)\s+)?(` + idPattern + `)\b(?:\s*(?:[-–—]|\.\.+|to|through)\s*(` + idPattern + `)\b)?`)
	// onlyIDs tells a list with semicolons from "1; 2 may run beside it".
	onlyIDs    = lazy.Compile(`^(?:(?:[\s,;；]|and\b|(?i:tasks?)\s)*` + idPattern + `)+[\s.]*$`)
	semicolons = strings.NewReplacer(";", ",", "；", ",")
	emphasis   = strings.NewReplacer("*", "", "`", "", "[", "", "]", "", "#", "")
)

// readDependencies reads "(depends on T012, T013)" in a title, and fields such
// as "Depends on: 1.1-1.3". This is prose, so only the plan's own ids count.
func (o *outline) readDependencies() {
	ids := roll{places: map[string]int{}}
	for i, t := range slices.Backward(o.plan.Tasks) {
		ids.places[t.ID] = i
	}
	for _, t := range o.plan.Tasks {
		ids.list = append(ids.list, t.ID)
	}
	for _, e := range o.entries {
		if slices.ContainsFunc(e.lines, mayMention) {
			e.task.DependsOn = slices.DeleteFunc(e.dependencies(ids), func(id string) bool { return id == e.task.ID })
		}
	}
}

// A roll is a plan's ids in order, and the first place of each.
type roll struct {
	list   []string
	places map[string]int
}

// mayMention spares most tasks the search.
func mayMention(l line) bool {
	text := strings.ToLower(l.text)
	return strings.Contains(text, "dep") || strings.Contains(text, "blocked") || strings.Contains(text, "(after") || strings.Contains(text, "(requires")
}

func (e *entry) dependencies(ids roll) (found []string) {
	for _, list := range allItems(readFields(e.fieldLines())[dependsField]) {
		found = append(found, ids.mentions(emphasis.Replace(list), true)...)
	}
	title := emphasis.Replace(e.wrappedTitle())
	for _, at := range dependsPhrase().FindAllStringSubmatchIndex(title, -1) {
		if negated := at[2] >= 0; !negated {
			found = append(found, ids.mentions(title[at[1]:], false)...)
		}
	}
	return found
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
func (ids roll) mentions(text string, surely bool) []string {
	if list, _, _ := strings.Cut(text, ")"); strings.ContainsAny(list, ";；") && onlyIDs().MatchString(list) {
		text = semicolons.Replace(list)
	}
	var found []string
	for m := nextMention().FindStringSubmatch(text); m != nil; m = nextMention().FindStringSubmatch(text) {
		text, surely = text[len(m[0]):], surely || m[1] != ""
		from, to := m[2], m[3]
		if _, whole := ids.places[from]; !whole && strings.Contains(from, "-") {
			from, to, _ = strings.Cut(from, "-")
		}
		if first, known := ids.places[from]; known && (surely || !isNumber(from)) {
			found = append(found, ids.list[first:max(first, ids.places[to])+1]...)
		}
	}
	return found
}
