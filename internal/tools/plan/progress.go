package plan

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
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

// Learn adds each line of text to the learnings, once.
func (g *Progress) Learn(text string) {
	for line := range strings.Lines(text) {
		line = strings.TrimPrefix(strings.TrimSpace(line), "- ")
		if start, end := g.section(headLearnings); line != "" && !slices.Contains(g.lines[start:end], "- "+line) {
			g.lines = slices.Insert(g.lines, end, "- "+line)
		}
	}
}

var endsInHash = lazy.Compile("\\b[0-9a-f]{7,64}[`)]?\\s*$")

// Complete lists the plan's finished tasks. blame, if there is one, gives the
// commits that last changed some lines of the plan.
func (g *Progress) Complete(p *Plan, blame func(lines []int) map[int]string) {
	const shortHash = 7
	start, end := g.section(headCompleted)
	listed := slices.Clone(g.lines[start:end])
	byFirstWord := map[string][]int{}
	for at, line := range listed {
		byFirstWord[firstWord(line)] = append(byFirstWord[firstWord(line)], at)
	}
	unnamed := map[int]int{}
	for _, t := range lists.Filter(p.Tasks, func(t *Task) bool { return t.Done && t.isWork() }) {
		word := firstWord(t.label())
		found := slices.IndexFunc(byFirstWord[word], func(at int) bool { return t.isListedAs(listed[at]) })
		if found < 0 {
			found, byFirstWord[word] = len(byFirstWord[word]), append(byFirstWord[word], len(listed))
			listed = append(listed, ticked+t.label())
		}
		if at := byFirstWord[word][found]; t.tickLine > 0 && !hasHash(listed[at]) {
			unnamed[t.tickLine] = at
		}
	}
	if blame != nil && len(unnamed) > 0 {
		commits := blame(slices.Sorted(maps.Keys(unnamed)))
		for _, line := range slices.Sorted(maps.Keys(commits)) {
			if at, wanted := unnamed[line]; wanted && !hasHash(listed[at]) {
				listed[at] += " - " + commits[line][:shortHash]
			}
		}
	}
	g.lines = slices.Replace(g.lines, start, end, listed...)
}

const ticked = "- [x] "

func firstWord(line string) string {
	word, _, _ := strings.Cut(strings.TrimPrefix(line, ticked), " ")
	return word
}

func hasHash(line string) bool {
	line = strings.TrimSpace(line)
	return endsInHash().MatchString(line[strings.LastIndex(line, " ")+1:])
}

func (t *Task) isListedAs(line string) bool {
	lead := ticked + t.ID + " "
	if t.Key != t.ID {
		lead += t.Title
	}
	return strings.HasPrefix(line, lead) || strings.HasPrefix(line+" ", ticked+t.label()+" ")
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
