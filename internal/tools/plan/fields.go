package plan

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
)

// The fields of a task that mean something here.
const (
	acceptanceField = "acceptance"
	agentField      = "agent"
	commitField     = "commit"
	dependsField    = "depends"
	filesField      = "files"
	kindField       = "kind"
	verifyField     = "verify"
	otherField      = "other"
)

var fieldsByLabel = map[string]string{
	"acceptance": acceptanceField, "acceptance criteria": acceptanceField, "done when": acceptanceField,
	"definition of done": acceptanceField, "success criteria": acceptanceField,
	"agent":  agentField,
	"commit": commitField, "commit message": commitField,
	"dep": dependsField, "deps": dependsField, "depends": dependsField, "depends on": dependsField, "dependencies": dependsField, "dependency": dependsField, "blocked by": dependsField,
	"file": filesField, "files": filesField, "file(s)": filesField, "files to create": filesField, "files to modify": filesField,
	"verify": verifyField, "verification": verifyField, "verify command": verifyField,
	"kind": kindField,
	"do":   "do",
}

var (
	// label takes `**Name**: value`, `**Name:** value`, `_Name: value_` and `Name: value`.
	label          = lazy.Compile(`^([*_]{0,2})([\pL][\pL ()_-]*?)[*_]{0,2}(?:\s*\([^)]*\))?[*_]{0,2}\s*(?:[:：]([*_]{1,2}(?:\s|$))?\s*(.*)|$)`)
	codeSpan       = lazy.Compile("```(.+?)```|``(.+?)``|`((?:\\\\`[^`]*\\\\`|[^`])+)`")
	nothing        = lazy.Compile("(?i)^[`_*(]*(?:none|n/a|no commit|skip|[-–—])[`_*).]*(?:$|\\s*[(,;]|\\s+[-–—]|\\s+(?:needed|required))")
	preservingKind = lazy.Compile(`(?i)^\W*(?:refactor(?:ing)?|removal|docs|documentation)\b`)
	boxPrefix      = lazy.Compile(`^\[[ xX~-]\]\s*`)
	lastAside      = lazy.Compile(`\s*\([^()]*\)$`)
	ifNeeded       = lazy.Compile(`(?i)(?:^|\s+)\((?:only |as |if )[^()]*\)$`)
	gloss          = lazy.Compile("(`)(?::|\\s+[-–—])\\s.*$|\\s+[–—]\\s.*$")
	lineNumbers    = lazy.Compile(`:\d[\d,-]*$`)
	pathInText     = lazy.Compile(`^[^\s*]*(?:/|\.\w)\S*$`)
)

// A field is a labelled value, and the lines below that continue it.
type field struct {
	value string
	lines []line
}

// parseLabel returns the field that a line or a heading opens, or "".
func parseLabel(l line) (name, value string) {
	text := bullet().ReplaceAllString(l.text, "")
	level, title := l.heading()
	if level > 0 {
		text = title
	}
	m := label().FindStringSubmatch(text)
	if m == nil || l.kind != prose {
		return "", ""
	}
	name = fieldsByLabel[strings.ReplaceAll(strings.ToLower(strings.TrimSpace(m[2])), "_", " ")]
	switch emphasised := m[1] != ""; {
	case name == "" && emphasised:
		return otherField, ""
	case !emphasised && level == 0 && !strings.ContainsAny(text, ":："):
		return "", ""
	case len(m[1]) == 1 && m[3] == "":
		return name, strings.TrimSuffix(m[4], m[1])
	}
	return name, m[4]
}

// continues reports whether a line of prose still belongs under a label.
func continues(head, l line) bool {
	headLevel, _ := head.heading()
	level, _ := l.heading()
	name, _ := parseLabel(l)
	switch {
	case level > 0 && l.indent <= head.indent:
		return headLevel > 0 && level > headLevel
	case headLevel > 0 || l.indent > head.indent:
		return true
	}
	return l.indent == head.indent && name == "" && !bullet().MatchString(head.text)
}

// readFields finds the labels among lines. One inside another's value, such as
// a step "Verify: …" under Do, is no field.
func readFields(lines []line) map[string][]field {
	fields := map[string][]field{}
	for i := 0; i < len(lines); i++ {
		name, value := parseLabel(lines[i])
		if name == "" || name == otherField {
			continue
		}
		head, f := lines[i], field{value: value}
		for ; i+1 < len(lines) && belongs(head, lines[i+1]); i++ {
			f.lines = append(f.lines, lines[i+1])
		}
		fields[name] = append(fields[name], f)
	}
	return fields
}

func belongs(head, l line) bool {
	if name, _ := parseLabel(l); name != "" && name != otherField && l.indent <= head.indent && !strings.HasPrefix(head.text, "#") {
		return false
	}
	return l.kind != prose || l.text == "" || l.isFence() || continues(head, l)
}

// items returns the value and each bullet below it, with wrapped lines joined.
func (f field) items() []string {
	items := []string{f.value}
	for _, l := range f.lines {
		switch {
		case l.kind != prose || l.isFence() || strings.HasPrefix(l.text, "#") || strings.HasPrefix(l.text, "---"):
		case l.text == "" || bullet().MatchString(l.text):
			items = append(items, boxPrefix().ReplaceAllString(bullet().ReplaceAllString(l.text, ""), ""))
		default:
			items[len(items)-1] = strings.TrimSpace(items[len(items)-1] + " " + l.text)
		}
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}

// withoutProse ends each field at a paragraph that follows its list.
func withoutProse(fields []field) (cut []field) {
	for _, f := range fields {
		for i := 2; i < len(f.lines); i++ {
			if l := f.lines[i]; f.lines[i-1].text == "" && l.text != "" && l.indent == 0 && !bullet().MatchString(l.text) {
				f.lines = f.lines[:i]
			}
		}
		cut = append(cut, f)
	}
	return cut
}

func allItems(fields []field) []string {
	var items []string
	for _, f := range fields {
		items = append(items, f.items()...)
	}
	return items
}

func (t *Task) applyFields(fields map[string][]field) {
	t.Acceptance = slices.DeleteFunc(allItems(fields[acceptanceField]), func(item string) bool { return strings.HasSuffix(item, ":") })
	t.Files = readFiles(allItems(withoutProse(fields[filesField])))
	t.Verify, t.VerifyRunnable = readVerify(fields[verifyField])
	if commit := allItems(fields[commitField]); len(commit) > 0 {
		t.Commit, t.NoCommit = readCommit(commit[0])
	}
	t.Preserves = slices.ContainsFunc(allItems(fields[kindField]), preserves)
	if agent := allItems(fields[agentField]); len(agent) > 0 {
		t.Agent = strings.Trim(agent[0], "`")
	}
}

// preserves reports a kind of work that adds no behaviour.
func preserves(kind string) bool { return preservingKind().MatchString(kind) }

func spansOf(text string) []string {
	var spans []string
	for _, m := range codeSpan().FindAllStringSubmatch(text, -1) {
		spans = append(spans, strings.TrimSpace(strings.Join(m[1:], "")))
	}
	return spans
}

func readFiles(items []string) []string {
	var files []string
	for _, item := range items {
		if nothing().MatchString(item) {
			continue
		}
		item = lastAside().ReplaceAllString(gloss().ReplaceAllString(item, "$1"), "")
		if spans := spansOf(item); len(spans) > 0 {
			for _, span := range spans {
				files = append(files, lineNumbers().ReplaceAllString(span, ""))
			}
			continue
		}
		for name := range strings.SplitSeq(item, ",") {
			if name = lastAside().ReplaceAllString(strings.TrimSpace(name), ""); name != "" && !strings.Contains(name, " ") {
				files = append(files, name)
			}
		}
	}
	return files
}

// readCommit drops an aside such as "(only if fixes needed)".
func readCommit(text string) (message string, none bool) {
	if nothing().MatchString(text) && !strings.Contains(strings.Fields(text)[0], ":") {
		return "", true
	}
	if strings.HasPrefix(text, "`") {
		if spans := spansOf(text); len(spans) > 0 {
			whole := ifNeeded().ReplaceAllString(text, "")
			if nested := strings.HasPrefix(text, "`"+spans[0]+" `"); nested && strings.HasSuffix(whole, "`") {
				return whole[1 : len(whole)-1], false
			}
			return spans[0], false
		}
	}
	text = ifNeeded().ReplaceAllString(text, "")
	if len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"' {
		text = text[1 : len(text)-1]
	}
	return text, false
}
