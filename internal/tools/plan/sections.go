package plan

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
)

var (
	phaseHeading     = lazy.Compile(`(?i)^\W*phase\b`)
	checklistHeading = lazy.Compile(`(?i)\b(?:checklist|verification|post-completion)\b`)
	// aboutCriteria matches a heading or a lead-in over what must hold in the end.
	aboutCriteria = lazy.Compile(`(?i)\b(?:criteria|acceptance|done when|definition of done|dod)\b|^\W*(?:\w+ )?(?:requirements|goals|constraints)\W*$|\b(?:must|should)\b.*:$`)
)

// A section is a heading, and the lines under it that belong to no task.
type section struct {
	level    int
	title    string
	lines    []line
	parent   *section
	children []*section
	hasTasks bool
	// leadIn is the line over the latest group of tasks.
	leadIn []line
	joined *string
}

// sections follows the headings of a Markdown plan. The top one has the title.
type sections struct {
	top, current *section
	title        string
	phase        string
	phaseLevel   int
}

func newSections() sections {
	top := &section{}
	return sections{top: top, current: top}
}

func (s *sections) enter(level int, title string, beforeTasks bool) {
	switch isPhase := phaseHeading().MatchString(title); {
	case level == 1 && s.title == "" && beforeTasks && !isPhase:
		s.title, s.current = title, s.top
		return
	case isPhase:
		s.phase, s.phaseLevel = title, level
	case level <= s.phaseLevel || s.phaseLevel == 0:
		s.phase, s.phaseLevel = title, 0
	}
	s.climb(level)
	parent := s.current
	s.current = &section{level: level, title: title, parent: parent}
	parent.children = append(parent.children, s.current)
}

// climb leaves the sections that a heading of that level ends.
func (s *sections) climb(level int) {
	for s.current.level >= level {
		s.current = s.current.parent
	}
}

func (s *sections) take(l line) { s.current.lines = append(s.current.lines, l) }

func (s *sections) lead(lines []line) {
	if lines != nil {
		s.current.leadIn = lines
	}
}

// A spot is where in the outline a task stands.
type spot struct {
	section *section
	leadIn  []line
}

// claim notes that a task stands here.
func (s *sections) claim() spot {
	for at := s.current; at != nil; at = at.parent {
		at.hasTasks = true
	}
	return spot{s.current, s.current.leadIn}
}

// above returns the headings over a spot and their prose, short of what is said of the whole plan.
func (s spot) above() string {
	text := joinLines(s.leadIn)
	for at := s.section; at != nil && at.parent != nil; at = at.parent {
		text = paragraphs(clip(at.text(), maxContext), text)
	}
	return text
}

// statesCriteria reports that the boxes at a spot say what must hold, and not what to do.
func (s spot) statesCriteria() bool {
	if s.section == nil {
		return false
	}
	for _, l := range slices.Backward(slices.Concat(s.section.lines, s.leadIn)) {
		if l.speaks() && leadIn().MatchString(l.text) && aboutCriteria().MatchString(l.text) {
			return true
		} else if l.speaks() {
			break
		}
	}
	return aboutCriteria().MatchString(s.section.title)
}

// text gives a section's own lines, and the sections within it that have no tasks.
func (s *section) text() string {
	if s.joined == nil {
		parts := []string{joinLines(s.lines)}
		for _, child := range s.children {
			if !child.hasTasks {
				parts = append(parts, child.text())
			}
		}
		s.joined = new(paragraphs(parts...))
	}
	return *s.joined
}

func (s *sections) background() string { return s.top.text() }

// find returns the lines of the section with that title. One that stands among tasks is about those alone.
func (s *section) find(title string) []line {
	for _, child := range s.children {
		if strings.EqualFold(strings.Trim(child.title, "*_: "), title) {
			return child.lines
		}
		if lines := child.find(title); lines != nil && !child.hasTasks {
			return lines
		}
	}
	return nil
}

func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}
