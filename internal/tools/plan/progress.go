package plan

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/charset"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/lists"
)

// The headings of a progress file.
const (
	headCompleted = "Completed Tasks"
	headCurrent   = "Current Task"
	headLearnings = "Learnings"
	headNext      = "Next"
)

// A Progress is the lines of a .progress.md.
type Progress struct {
	lines  []string
	source *source
}

// ReadProgress reads a progress file, which need not exist, and adds the
// sections that it lacks.
func ReadProgress(path string) (*Progress, error) {
	s, err := readSource(path)
	if errors.Is(err, fs.ErrNotExist) {
		s = &source{path: path}
	} else if err != nil {
		return nil, err
	}
	text := strings.TrimRight(strings.ReplaceAll(withoutLoneCR(charset.Verbatim(s.raw)), "\r\n", "\n"), "\n")
	g := &Progress{lines: strings.Split(cmp.Or(text, "# Progress"), "\n"), source: s}
	for _, title := range []string{headCompleted, headCurrent, headLearnings, headNext} {
		if start, _ := g.section(title); start == 0 {
			g.lines = append(g.lines, "", "## "+title)
		}
	}
	return g, nil
}

// Save keeps the file's encoding and line ends.
func (g *Progress) Save() error {
	s, eol := g.source, g.source.lineEnd()
	return files.Replace(s.path, charset.Rewrite(s.raw, strings.Join(g.lines, eol)+eol), 0o644)
}

// section returns the lines under a heading, less the blank ones at their end.
func (g *Progress) section(title string) (start, end int) {
	start = 1 + slices.IndexFunc(g.lines, func(line string) bool { return strings.EqualFold(strings.TrimSpace(line), "## "+title) })
	end = start
	for at := start; at < len(g.lines) && !strings.HasPrefix(g.lines[at], "## "); at++ {
		if strings.TrimSpace(g.lines[at]) != "" {
			end = at + 1
		}
	}
	return start, end
}

// add puts a line at the end of a section, unless one there is the same.
func (g *Progress) add(title, line string, same func(string) bool) (at int) {
	start, end := g.section(title)
	if found := slices.IndexFunc(g.lines[start:end], same); found >= 0 {
		return start + found
	}
	g.lines = slices.Insert(g.lines, end, line)
	return end
}

// Learn adds each line of text to the learnings, once.
func (g *Progress) Learn(text string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimPrefix(strings.TrimSpace(line), "- "); line != "" {
			g.add(headLearnings, "- "+line, func(other string) bool { return other == "- "+line })
		}
	}
}

var endsInHash = lazy.Compile("\\b[0-9a-f]{7,64}[`)]?\\s*$")

// Complete lists the plan's finished tasks. commits holds, by line of the plan,
// the commit to name.
func (g *Progress) Complete(p *Plan, commits map[int]string) {
	const shortHash = 7
	for _, t := range lists.Filter(p.Tasks, func(t *Task) bool { return t.Done && t.isWork() }) {
		lead := "- [x] " + t.ID + " "
		if t.Key != t.ID {
			lead += t.Title
		}
		at := g.add(headCompleted, "- [x] "+t.label(), func(line string) bool {
			return strings.HasPrefix(line, lead) || strings.HasPrefix(line+" ", "- [x] "+t.label()+" ")
		})
		if commit := commits[t.Line]; commit != "" && p.Format == Markdown && !endsInHash().MatchString(g.lines[at]) {
			g.lines[at] += " - " + commit[:shortHash]
		}
	}
}

// LookAhead names the first open task as the current one, and the second as next.
func (g *Progress) LookAhead(w *Work) {
	for i, title := range []string{headCurrent, headNext} {
		text := "None"
		if i < len(w.Tasks) {
			text = w.Tasks[i].label()
		}
		start, end := g.section(title)
		g.lines = slices.Replace(g.lines, start, end, text)
	}
}

func (t *Task) label() string {
	if t.ID == Slug(t.Title) {
		return t.Title
	}
	return t.ID + " " + t.Title
}
