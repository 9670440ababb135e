package plan

import (
	"slices"
	"sort"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/ralph/ralph/internal/text/frontmatter"
	"github.com/ralph/ralph/internal/text/lazy"
)

var (
	headingLine = lazy.Compile(`^(#{1,6})\s+(.*?)(?:\s+#+)?$`)
	bullet      = lazy.Compile(`^(?:[-*+•]|\d+[.)])\s+`)
	// lateFence opens a code block after a bullet or a label, as people do.
	lateFence = lazy.Compile("^(?:[-*+]|\\d+[.)]|[^`]*:[*_]*)\\s*(```+\\w*)$")
	spaces    = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u200b", "", "\ufeff", "")
)

// A line is one line of Markdown.
type line struct {
	number, offset int
	raw            string
	// text is raw without the space around it.
	text   string
	indent int
	kind   lineKind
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
	fields, body := frontmatter.Parse(s.text)
	if len(fields) == 0 || slices.ContainsFunc(strings.Split(s.text[:len(s.text)-len(body)], "\n"), checkbox().MatchString) {
		body = s.text // Those were two horizontal rules.
	}
	offset := len(s.text) - len(body)
	number := s.lineAt(offset)
	for raw := range strings.Lines(body) {
		clean := spaces.Replace(raw)
		lines = append(lines, line{number, offset, strings.TrimRight(raw, "\r\n"), strings.TrimSpace(clean), indentOf(clean), prose})
		number, offset = number+1, offset+len(raw)
	}
	// People indent as they please, which CommonMark takes for code or for the
	// end of a fence. So indentation counts only if fences do not pair without it.
	if unclosed, nested := classify(lines, flattened); unclosed == 0 && !nested {
		return lines, 0
	}
	unclosed, _ = classify(lines, func(l line) string { return l.raw })
	return lines, unclosed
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
	if late := lateFence().FindStringSubmatch(l.text); late != nil {
		return late[1]
	}
	if strings.HasPrefix(l.text, "```") || strings.HasPrefix(l.text, "~~~") || strings.HasPrefix(l.text, "<!--") {
		return l.text
	}
	return "x" + l.text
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
	if m := headingLine().FindStringSubmatch(l.text); m != nil && l.kind == prose && l.indent < 4 {
		return len(m[1]), m[2]
	}
	return 0, ""
}

func (l line) isFence() bool {
	return l.kind == prose && (strings.HasPrefix(l.text, "```") || strings.HasPrefix(l.text, "~~~"))
}

func joinLines(lines []line) string {
	var b strings.Builder
	for _, l := range lines {
		b.WriteString(l.raw + "\n")
	}
	return strings.TrimSpace(b.String())
}
