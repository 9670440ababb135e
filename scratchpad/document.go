package scratchpad

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/lazy"
)

const fileTitle = "# Memories"

var (
	entryHeading = lazy.Compile(`^###\s+(mem-\S+)$`)
	entryFooter  = lazy.Compile(`^<!--\s*tags:([^|]*?)(?:\|\s*created:\s*(\S*?))?\s*-->$`)
)

// A document is memories.md cut into blocks, which join to give its text back.
type document []block

// A block is an entry or any other one line, with the blank lines after it.
type block struct {
	text   string
	memory *Memory
	// opens is the type of memory whose section this line begins.
	opens string
}

func parseDocument(text string) document {
	var doc document
	memoryType := sections[0].memoryType
	for lines := slices.Collect(strings.Lines(text)); len(lines) > 0; {
		memory, n := parseEntry(lines, memoryType)
		n = skipBlank(lines, n)
		b := block{text: strings.Join(lines[:n], ""), memory: memory, opens: typeOpenedBy(lines[0])}
		if b.opens != "" {
			memoryType = b.opens
		}
		doc, lines = append(doc, b), lines[n:]
	}
	return doc
}

// parseEntry reads the entry that lines begin with and says how many it took.
// If they begin with none it takes one line.
func parseEntry(lines []string, memoryType string) (*Memory, int) {
	heading := entryHeading().FindStringSubmatch(strings.TrimSpace(lines[0]))
	if heading == nil {
		return nil, 1
	}
	var content []string
	n := skipBlank(lines, 1)
	for ; n < len(lines) && strings.HasPrefix(lines[n], ">"); n++ {
		content = append(content, strings.TrimPrefix(strings.TrimSuffix(readable(lines[n])[1:], "\n"), " "))
	}
	if content == nil {
		return nil, 1
	}
	memory := &Memory{ID: heading[1], Type: memoryType, Content: strings.TrimSpace(strings.Join(content, "\n")), Tags: []string{}}
	memory.Created = memory.stamp().Format(time.DateOnly)
	if next := skipBlank(lines, n); next < len(lines) && memory.readFooter(lines[next]) {
		n = next + 1
	}
	return memory, n
}

func (m *Memory) readFooter(line string) bool {
	footer := entryFooter().FindStringSubmatch(strings.TrimSpace(readable(line)))
	if footer == nil {
		return false
	}
	m.Tags = cleanTags(footer[1:2])
	if footer[2] != "" {
		m.Created = footer[2]
	}
	return true
}

// stamp is the moment that the id records.
func (m *Memory) stamp() time.Time {
	digits, _, _ := strings.Cut(strings.TrimPrefix(m.ID, "mem-"), "-")
	seconds, _ := strconv.ParseInt(digits, 10, 64)
	return time.Unix(seconds, 0).UTC()
}

func typeOpenedBy(line string) string {
	title, ok := strings.CutPrefix(line, "## ")
	if !ok {
		return ""
	}
	s, _ := sectionOfType(strings.TrimSpace(title))
	return s.memoryType
}

func skipBlank(lines []string, n int) int {
	for n < len(lines) && strings.TrimSpace(lines[n]) == "" {
		n++
	}
	return n
}

// readable is a piece of a file's text as it may be shown, with no stray bytes.
func readable(text string) string { return files.Decode([]byte(text)) }

func (d document) String() string {
	var b strings.Builder
	for i, block := range d {
		b.WriteString(block.text)
		if i < len(d)-1 && !strings.HasSuffix(block.text, "\n") {
			b.WriteString("\n")
		}
	}
	return b.String()
}

// insert puts a memory above the others of its section, and below any text
// that introduces the section.
func (d document) insert(s section, memory Memory) document {
	at := slices.IndexFunc(d, func(b block) bool { return b.opens == s.memoryType }) + 1
	if at == 0 {
		d[len(d)-1].endParagraph()
		d = append(d, block{text: "## " + s.title})
		at = len(d)
	}
	for at < len(d) && d[at].memory == nil && !d[at].isHeading() {
		at++
	}
	d[at-1].endParagraph()
	entry := block{text: memory.String()}
	if at < len(d) {
		entry.endParagraph()
	}
	return slices.Insert(d, at, entry)
}

func (d document) without(ids []string) document {
	return slices.DeleteFunc(slices.Clone(d), func(b block) bool { return b.memory != nil && slices.Contains(ids, b.memory.ID) })
}

func (b *block) endParagraph() {
	for !strings.HasSuffix(b.text, "\n\n") {
		b.text += "\n"
	}
}

func (b *block) isHeading() bool {
	return strings.HasPrefix(b.text, "# ") || strings.HasPrefix(b.text, "## ")
}

// isFreeText tells what a person typed from entries and the file's own frame.
func (b *block) isFreeText() bool {
	line := strings.TrimSpace(b.text)
	return b.memory == nil && b.opens == "" && line != "" && line != fileTitle
}
