package plan

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/lists"
)

// idPattern takes 3, 1.2a, 1.X, T012, V3, VF, US-001 and the like.
const idPattern = `(?:\d+(?:\.(?:\d+[a-zA-Z]?|[A-Za-z]\b))+|\d+[a-z]?|(?:[A-Z]{1,5}|[Tt]ask)-?\d+[a-z]?(?:[.-]\d+[a-z]?)*|[TV]\d+[A-Z]|t\d{3}|VF)`

var (
	// beforeBox takes a heading's marks or a bullet, even a word processor's, and leaves any id.
	beforeBox    = lazy.Compile(`^(#{1,6}\s+(?:[-*+]\s+)?|[-*+•◦▪–—]\s*|\d+[.)](?:\s+|$))?(.*)$`)
	afterBox     = lazy.Compile(`^\s?\\?\*\s`)
	saysOptional = lazy.Compile(`(?i)^[*_]*(?:\(optional\)|optional[*_]*:)|\(optional\)[*_.]*$`)
	leadID       = lazy.Compile(`^[\[(]?(?:((?i:task|step))\s+)?(` + idPattern + `)([\]).:]{0,2})(\*?)(?:\s+[-–—:·]+\s|[\s—：]|$)`)
	leadTag      = lazy.Compile("^`?\\[([^\\[\\]]{1,24})\\]`?(?:\\s+|$|(\\[))")
	anyTag       = lazy.Compile(`(?i)(?:^|\s)(?:\[(P|VERIFY|SEQUENTIAL)\]\s*)+$`)
	leadWrap     = lazy.Compile("^(?:\\*\\*(.+?)\\*\\*|__(.+?)__|~~(.+?)~~|`(" + idPattern + ")`|_(" + idPattern + ")_|\\*(" + idPattern + ")\\*)")
	remark       = lazy.Compile(`\s*<!--.*?-->\s*$`)
	ownID        = lazy.Compile(`^(?:\d+\.|(?i:t|task)-?\d|V[EF]?\d|VF$)`)
)

// A box is a checkbox at the start of a line.
type box struct {
	// mark is what stands in it, and status what that means: "" for a letter that means nothing known.
	mark, status string
	// lead is an id that stands before it, and rest what follows it.
	lead, rest string
}

func scanBox(text string) *box {
	const maxLead, maxMark = 40, 12
	before, inside, _ := strings.Cut(text, "[")
	mark, rest, closed := strings.Cut(inside, "]")
	if !closed || len(before) > maxLead || len(mark) > maxMark || strings.HasPrefix(rest, "(") || strings.HasPrefix(rest, ":") {
		return nil
	}
	b := &box{mark: mark, status: markStatus(mark), rest: rest}
	usual := len(mark) == 1 && strings.Contains(" xX", mark)
	if b.status == "" && utf8.RuneCountInString(mark) > 1 || !usual && strings.HasPrefix(rest, "[") {
		return nil
	}
	if before == "- " {
		return b
	}
	m := beforeBox().FindStringSubmatch(before)
	if m == nil || m[1] == "" && !usual {
		return nil
	}
	if b.lead = strings.Trim(m[2], "*_ \t"); b.lead != "" && (b.status == "" || leadID().FindString(b.lead+" ") != b.lead+" ") {
		return nil
	}
	return b
}

// markStatus returns what a box's mark means. A sign that is not known may well mean "keep off".
func markStatus(mark string) string {
	mark = strings.TrimSpace(strings.TrimSuffix(mark, "\ufe0f"))
	switch mark {
	case "", "_":
		return Pending
	case "x", "X", "✓", "✔", "✅", "√":
		return Completed
	case "-", "/", ">", ".":
		return InProgress
	case "~":
		return queued
	case "!":
		return blocked
	}
	if sign, size := utf8.DecodeRuneInString(mark); size == len(mark) && !unicode.IsLetter(sign) && !unicode.IsDigit(sign) {
		return "unclear"
	}
	switch word := normalStatus(mark); word {
	case "todo", "pending", "wip", "doing", InProgress, "done", blocked, "deferred", "skipped", "cancelled":
		return meaning(word)
	}
	return ""
}

// An item is a line with a checkbox.
type item struct {
	id, title string
	optional  bool
	// dotted marks an id such as "3.", which a title such as "3 retries" lacks.
	dotted bool
	// named is "task" or "step", if that word stands before the id.
	named string
	tags  []string
}

func parseItem(b *box) (it item) {
	rest := b.rest
	if strings.Contains(rest[:min(len(rest), 3)], "*") && afterBox().MatchString(rest) {
		it.optional, rest = true, afterBox().ReplaceAllString(rest, "")
	}
	if strings.HasSuffix(rest, "-->") {
		rest = remark().ReplaceAllString(rest, "")
	}
	it.readTitle(b.lead + " " + rest)
	return it
}

func (it *item) readTitle(rest string) {
	for more := true; more; {
		rest, more = it.takeLead(strings.TrimSpace(rest))
	}
	for _, tag := range []string{"VERIFY", "SEQUENTIAL"} {
		if strings.Contains(" "+rest+" ", " ["+tag+"] ") {
			it.tags = append(it.tags, tag)
		}
	}
	if it.title = rest; strings.HasSuffix(rest, "]") {
		last := anyTag().FindString(rest)
		it.tags = append(it.tags, strings.FieldsFunc(strings.ToUpper(last), func(r rune) bool { return !unicode.IsLetter(r) })...)
		it.title = strings.TrimSpace(strings.TrimSuffix(rest, last))
	}
	it.optional = it.optional || it.has("OPTIONAL") || strings.Contains(strings.ToLower(rest), "optional") && saysOptional().MatchString(rest)
}

func (it item) has(tag string) bool { return slices.Contains(it.tags, tag) }

// takeLead takes one thing from before the title: emphasis, the id or a tag.
func (it *item) takeLead(text string) (rest string, took bool) {
	if it.id != "" && strings.IndexAny(text, "*_~`[") != 0 {
		return text, false
	}
	if m := leadWrap().FindStringSubmatch(text); m != nil {
		return strings.Join(m[1:], "") + text[len(m[0]):], true
	}
	if m := leadID().FindStringSubmatch(text); m != nil && it.id == "" && !strings.HasPrefix(text, "[US") {
		it.named, it.id, it.dotted, it.optional = strings.ToLower(m[1]), m[2], m[3] != "", it.optional || m[4] != ""
		return text[len(m[0]):], true
	}
	if m := leadTag().FindStringSubmatch(text); m != nil {
		it.tags = append(it.tags, strings.ToUpper(m[1]))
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
	return strings.Join(lists.First(words, maxWords), "-")
}
