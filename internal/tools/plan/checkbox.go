package plan

import (
	"strings"
	"unicode"

	"github.com/ralph/ralph/internal/text/lazy"
)

// idPattern takes 3, 1.2a, 1.X, T012, V3, VF, US-001 and the like.
const idPattern = `(?:\d+(?:\.(?:\d+[a-zA-Z]?|[A-Za-z]\b))+|\d+[a-z]?|(?:[A-Z]{1,5}|[Tt]ask)-?\d+[a-z]?(?:[.-]\d+[a-z]?)*|[TV]\d+[A-Z]|t\d{3}|VF)`

var (
	checkbox = lazy.Compile(`^(?:#{1,6}\s+(?:[-*+]\s+)?|(?:[-*+]|\d+[.)])\s*)\[([^\[\]]?)\](\s?\\?\*\s)?(\s.*|[^(:].*|)$`)
	leadID   = lazy.Compile(`^[\[(]?(?:(?i:task|step)\s+)?(` + idPattern + `)([\]).:]{0,2})(\*?)(?:\s+[-–—:·]+\s|[\s—：]|$)`)
	leadTag  = lazy.Compile("^`?\\[([^\\[\\]]{1,24})\\]`?(?:\\s+|$|(\\[))")
	anyTag   = lazy.Compile(`(?i)(?:^|\s)(?:\[(P|VERIFY|SEQUENTIAL)\]\s*)+$`)
	leadWrap = lazy.Compile("^(?:\\*\\*(.+?)\\*\\*|__(.+?)__|~~(.+?)~~|`(" + idPattern + ")`|_(" + idPattern + ")_|\\*(" + idPattern + ")\\*)")
	remark   = lazy.Compile(`\s*<!--.*?-->\s*$`)
	ownID    = lazy.Compile(`^(?:\d+\.|(?i:t|task)-?\d|V[EF]?\d|VF$)`)
)

// boxStatuses gives the status for what stands in a checkbox.
var boxStatuses = map[string]string{" ": Pending, "x": Completed, "X": Completed, "-": "in_progress", "~": "queued"}

// An item is a line with a checkbox.
type item struct {
	box, id, title string
	optional       bool
	// dotted marks an id such as "3.", which a title such as "3 retries" lacks.
	dotted bool
	tags   map[string]bool
}

func parseItem(l line) (item, bool) {
	m := checkbox().FindStringSubmatch(l.text)
	if m == nil || l.kind != prose {
		return item{}, false
	}
	it := item{box: m[1], optional: m[2] != "", tags: map[string]bool{}}
	rest := remark().ReplaceAllString(m[3], "")
	for more := true; more; {
		rest, more = it.takeLead(strings.TrimSpace(rest))
	}
	for _, tag := range strings.Fields(strings.NewReplacer("[", " ", "]", " ").Replace(anyTag().FindString(rest))) {
		it.tags[strings.ToUpper(tag)] = true
	}
	for _, tag := range []string{"VERIFY", "SEQUENTIAL"} {
		it.tags[tag] = it.tags[tag] || strings.Contains(" "+rest+" ", " ["+tag+"] ")
	}
	it.title = strings.TrimSpace(anyTag().ReplaceAllString(rest, ""))
	return it, true
}

// takeLead takes one thing from before the title: emphasis, the id or a tag.
func (it *item) takeLead(text string) (rest string, took bool) {
	if m := leadWrap().FindStringSubmatch(text); m != nil {
		return strings.Join(m[1:], "") + text[len(m[0]):], true
	}
	if m := leadID().FindStringSubmatch(text); m != nil && it.id == "" && !strings.HasPrefix(text, "[US") {
		it.id, it.dotted, it.optional = m[1], m[2] != "", it.optional || m[3] != ""
		return text[len(m[0]):], true
	}
	if m := leadTag().FindStringSubmatch(text); m != nil {
		it.tags[strings.ToUpper(m[1])] = true
		return m[2] + text[len(m[0]):], true
	}
	return text, false
}

// numbered reports whether the item's id is one that a subtask would have, and not
// a word such as "S3", "AC-1" or "404", with which a criterion may begin.
func (it item) numbered(parentID string) bool {
	if prefix := letters(it.id); prefix != "" && prefix == letters(parentID) {
		return true
	}
	return ownID().MatchString(it.id) || it.dotted && letters(it.id) == ""
}

func letters(id string) string { return id[:max(0, strings.IndexFunc(id, unicode.IsDigit))] }

// Slug names a thing that has no id after its title, in a way that survives edits around it.
func Slug(title string) string {
	const maxWords = 6
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) == 0 {
		return "task"
	}
	return strings.Join(words[:min(len(words), maxWords)], "-")
}
