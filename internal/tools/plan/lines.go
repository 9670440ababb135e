package plan

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/ralph/ralph/internal/text/frontmatter"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/plain"
)

var (
	headingLine = lazy.Compile(`^(#{1,6})\s+(.*?)(?:\s+#+)?$`)
	bullet      = lazy.Compile(`^(?:[-*+•◦▪]|\d+[.)])\s+`)
	// lateFence opens a code block after a bullet or a label, as people do.
	lateFence = lazy.Compile("^(?:[-*+]|\\d+[.)]|[^`]*:[*_]*)\\s*(```+\\w*)$")
)

// A line is one line of Markdown.
type line struct {
	number, offset int
	raw            string
	// text is raw without the space around it.
	text   string
	indent int
	kind   lineKind
	// box is the checkbox that the line begins with, even in code.
	box *box
}

type lineKind int

const (
	prose lineKind = iota
	code
	comment
)

// markdownLines returns the lines after any front matter. unclosed is the
// first line of a code block or comment that runs to the end, if there is one.
func markdownLines(s *source) (lines []line, unclosed int) {
	body := afterFrontMatter(s.text)
	offset := len(s.text) - len(body)
	number := 1 + strings.Count(s.text[:offset], "\n")
	lines = make([]line, 0, strings.Count(body, "\n")+1)
	hasOddSpaces := plain.Spaces(body) != body
	for raw := range strings.Lines(body) {
		clean := raw
		if hasOddSpaces {
			clean = plain.Spaces(raw)
		}
		text := strings.TrimSpace(clean)
		lines = append(lines, line{number, offset, strings.TrimRight(raw, "\r\n"), text, indentOf(clean), prose, scanBox(text)})
		number, offset = number+1, offset+len(raw)
	}
	if !strings.Contains(body, "```") && !strings.Contains(body, "~~~") && !strings.Contains(body, "<!--") {
		return lines, 0
	}
	// People indent as they please, which CommonMark takes for code or for the
	// end of a fence. So indentation counts only if fences do not pair without it.
	if unclosed, nested := classify(lines, flattened); unclosed == 0 && !nested {
		return lines, 0
	}
	unclosed, _ = classify(lines, func(l line) string { return l.raw })
	return lines, unclosed
}

// afterFrontMatter tells front matter from two horizontal rules, between which
// a sentence such as "Goal: …" stands over unindented checkboxes.
func afterFrontMatter(text string) string {
	fields, body := frontmatter.Parse(text)
	if len(fields) == 0 {
		return text
	}
	block := strings.Split(strings.TrimSpace(text[:len(text)-len(body)]), "\n")[1:]
	first, _ := utf8.DecodeRuneInString(strings.TrimSpace(strings.Join(block, "")))
	if !unicode.IsLower(first) && slices.ContainsFunc(block, func(raw string) bool { return scanBox(raw) != nil }) {
		return text
	}
	return body
}

func indentOf(text string) (width int) {
	for _, r := range text {
		switch r {
		case ' ':
			width++
		case '\t':
			width += 4 - width%4
		default:
			return width
		}
	}
	return width
}

// flattened leaves of a line only what can open or close a fence or a comment.
func flattened(l line) string {
	if strings.HasPrefix(l.text, "```") || strings.HasPrefix(l.text, "~~~") || strings.HasPrefix(l.text, "<!--") {
		return l.text
	}
	if strings.Contains(l.text, "```") {
		if late := lateFence().FindStringSubmatch(l.text); late != nil {
			return late[1]
		}
	}
	if strings.Contains(l.text, "-->") {
		return "x-->"
	}
	return "x"
}

// classify sets each line's kind, as goldmark reads that view of the lines.
// nested reports a fence that seems to open inside another.
func classify(lines []line, view func(line) string) (unclosed int, nested bool) {
	var doc []byte
	starts := make([]int, len(lines)+1)
	for i := range lines {
		lines[i].kind = prose
		doc = append(doc, view(lines[i])+"\n"...)
		starts[i+1] = len(doc)
	}
	doc = append(doc, "end\n"...)
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(doc)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		kind, segments := blockLines(node)
		for _, segment := range segments {
			i := sort.SearchInts(starts, segment.Start+1) - 1
			if i >= len(lines) {
				unclosed = lines[max(0, len(lines)-len(segments))].number
			} else if entering {
				lines[i].kind = kind
				nested = nested || kind == code && len(lines[i].text) > 3 && strings.LastIndex(lines[i].text, "```") == 0
			}
		}
		return ast.WalkContinue, nil
	})
	return unclosed, nested
}

func blockLines(node ast.Node) (lineKind, []text.Segment) {
	switch block := node.(type) {
	case *ast.FencedCodeBlock:
		return code, block.Lines().Sliced(0, block.Lines().Len())
	case *ast.HTMLBlock:
		if block.HTMLBlockType == ast.HTMLBlockType2 {
			segments := slices.Clone(block.Lines().Sliced(0, block.Lines().Len()))
			if block.HasClosure() {
				segments = append(segments, block.ClosureLine)
			}
			return comment, segments
		}
	}
	return prose, nil
}

// heading returns the level, 0 for no heading, and the words.
func (l line) heading() (level int, title string) {
	if !strings.HasPrefix(l.text, "#") || l.kind != prose || l.indent >= 4 {
		return 0, ""
	}
	if m := headingLine().FindStringSubmatch(l.text); m != nil {
		return len(m[1]), m[2]
	}
	return 0, ""
}

func (l line) isFence() bool {
	return l.kind == prose && (strings.HasPrefix(l.text, "```") || strings.HasPrefix(l.text, "~~~"))
}

// speaks reports a line of prose with something on it.
func (l line) speaks() bool { return l.kind == prose && l.text != "" && !l.isFence() }

func (l line) isRule() bool { return l.kind == prose && strings.HasPrefix(l.text, "---") }

func joinLines(lines []line) string {
	var b strings.Builder
	for _, l := range lines {
		b.WriteString(l.raw + "\n")
	}
	return strings.TrimSpace(b.String())
}
