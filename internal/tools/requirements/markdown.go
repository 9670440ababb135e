package requirements

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/ralph/ralph/internal/text/frontmatter"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/plain"
)

var (
	knownID = lazy.Compile(`^\[?((?:N?FR|AC|US|SC|REQ|R)(?:-[A-Z]+)*-?\d+(?:\.\d+)*[a-z]?)\]?(?:[\s:：.)|–—-]+|$)`)
	// Any other prefix could as well be UTF-8's, so it needs a colon or a cell of its own.
	otherID = lazy.Compile(`^([A-Z]+(?:-[A-Z]+)*-\d+(?:\.\d+)*)\s*[:：|]\s*`)
	story   = lazy.Compile(`(?i)^(?:(requirement)|(?:user )?story) (\d+(?:\.\d+)*)\b[\s:.–—-]*|^requirement:\s*`)

	asks     = lazy.Compile(`(?i)requirement|acceptance|criteri|behaviou?r|done when|definition of done|\b(rules|must)\b`)
	excludes = lazy.Compile(`(?i)non-?goals?|out of scope|not in scope|assumption|open question|clarification|glossary|entities|references|background|future|\bnotes?\b`)
	markup   = lazy.Compile(`^\[[ xX~-]\]\*?\s+|\*\*|^\|\s*`)
	// pastedBullet is a word processor's, which Markdown takes for prose.
	pastedBullet = lazy.Compile(`(?m)^([ \t]*)[•◦▪][ \t]*`)
)

// cutID takes the id from the start of a text.
func cutID(text string, expected bool) (id, rest string) {
	m := knownID().FindStringSubmatch(text)
	if m == nil && expected {
		m = otherID().FindStringSubmatch(text)
	}
	// R2 may be a word of the sentence, but not "R2:" or "R-2".
	if m == nil || !strings.ContainsAny(m[0], "-:：.)]|–—") {
		return "", text
	}
	return m[1], text[len(m[0]):]
}

func hasID(text string) bool {
	id, _ := cutID(text, false)
	return id != ""
}

// A section is a heading, or a line such as "Acceptance criteria:" that acts as one.
type section struct {
	level          int
	asks, excludes bool
	// story is the id that the heading has, and place is its index in stated.
	story    string
	place    int
	criteria int
}

const labelLevel = 7

type reader struct {
	source   []byte
	sections []*section
	// stated are marked as requirements, by an id or a heading. listed are the other items of lists.
	stated, listed []Requirement
	// divided holds the places of the stories that their criteria stand for.
	divided map[int]bool
}

func readMarkdown(document string) (stated, listed []Requirement) {
	_, body := frontmatter.Parse(plain.Spaces(document))
	r := reader{source: []byte(pastedBullet().ReplaceAllString(body, "$1- ")), sections: []*section{{}}, divided: map[int]bool{}}
	for node := goldmark.DefaultParser().Parse(text.NewReader(r.source)).FirstChild(); node != nil; node = node.NextSibling() {
		switch n := node.(type) {
		case *ast.Heading:
			r.heading(n.Level, r.text(n))
		case *ast.Paragraph:
			r.paragraph(n)
		case *ast.List:
			r.list(n)
		}
	}
	for i, requirement := range r.stated {
		if !r.divided[i] {
			stated = append(stated, requirement)
		}
	}
	return stated, r.listed
}

func (r *reader) lines(node ast.Node) (lines []string) {
	for i := 0; node != nil && i < node.Lines().Len(); i++ {
		segment := node.Lines().At(i)
		lines = append(lines, markup().ReplaceAllString(strings.TrimSpace(string(segment.Value(r.source))), ""))
	}
	return lines
}

func (r *reader) text(node ast.Node) string { return strings.Join(r.lines(node), " ") }

func (r *reader) here() *section { return r.sections[len(r.sections)-1] }

func (r *reader) heading(level int, title string) {
	r.sections = slices.DeleteFunc(r.sections, func(s *section) bool { return s.level >= level })
	outer := r.here()
	s := &section{level: level, excludes: outer.excludes || level > 1 && excludes().MatchString(title) && !asks().MatchString(title)}
	// The title of a whole document says nothing of its lists.
	s.asks = outer.asks && outer.level > 1 || asks().MatchString(title)
	if id, rest, isStory := storyOf(title); isStory && !outer.excludes {
		s.story, s.place, s.asks, s.excludes = id, len(r.stated), true, false
		r.stated = append(r.stated, Requirement{ID: id, Text: cmp.Or(rest, title)})
	}
	r.sections = append(r.sections, s)
}

func storyOf(title string) (id, rest string, found bool) {
	if m := story().FindStringSubmatch(title); m != nil {
		if m[1] == "" && m[2] != "" {
			m[2] = "US" + m[2]
		}
		return m[2], title[len(m[0]):], true
	}
	id, rest = cutID(title, false)
	return id, rest, id != ""
}

// paragraph also takes a table, whose rows are its lines.
func (r *reader) paragraph(node ast.Node) {
	lines, wraps := r.lines(node), false
	for _, line := range lines {
		isRow := strings.HasSuffix(line, "|")
		if id, rest := cutID(line, r.here().asks); id != "" && rest != "" {
			cell, _, _ := strings.Cut(rest, " |")
			wraps = r.add(id+": "+cell) && !isRow
		} else if wraps {
			r.stated[len(r.stated)-1].Text += " " + line
		}
	}
	last := lines[len(lines)-1]
	if _, leadsIn := node.NextSibling().(*ast.List); leadsIn && !wraps && len(last) < 60 && (len(lines) == 1 || strings.HasSuffix(last, ":")) {
		r.heading(labelLevel, last)
	}
}

func (r *reader) list(list ast.Node) {
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		own := r.text(item.FirstChild())
		inner, nests := item.LastChild().(*ast.List)
		switch isLabel := nests && strings.HasSuffix(own, ":") && !hasID(own); {
		case isLabel && asks().MatchString(own):
			r.heading(labelLevel, own)
			r.list(inner)
		case isLabel:
			r.add(own + " " + r.items(inner))
		case own != "":
			r.add(own)
			r.nested(inner)
		}
	}
}

// nested takes only the items that have ids: the others are detail.
func (r *reader) nested(list *ast.List) {
	if list == nil {
		return
	}
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		if text := r.text(item.FirstChild()); hasID(text) {
			r.add(text)
		}
	}
}

func (r *reader) items(list ast.Node) string {
	var texts []string
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		texts = append(texts, r.text(item.FirstChild()))
	}
	return strings.Join(texts, "; ")
}

// add reports whether the text is a stated requirement.
func (r *reader) add(text string) bool {
	switch here := r.here(); {
	case here.excludes:
		return false
	case !here.asks && !hasID(text):
		r.listed = append(r.listed, Requirement{Text: text})
		return false
	}
	parent := &section{}
	for _, s := range r.sections {
		if s.story != "" {
			parent = s
		}
	}
	if parent.criteria++; parent.story != "" {
		r.divided[parent.place] = true
	}
	r.stated = append(r.stated, criterion(parent.story, parent.criteria, text))
	return true
}
