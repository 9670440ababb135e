package plan

import (
	"fmt"
	"strings"
)

// How much a task's prompt is given of what stands above the task, and of the rest of the plan.
const (
	maxContext    = 4 << 10
	maxBackground = 16 << 10
)

// Background returns what the plan in a file of that name and text says outside
// its tasks: its goal, its notes and its rules. A text that is no list of tasks comes back whole.
func Background(file, text string) string {
	p, err := parse([]*source{newSource(file, []byte(text))}, false)
	if err != nil || p.background == nil || len(p.Tasks) == 0 {
		return text
	}
	return paragraphs(clip(p.background(), maxBackground), fmt.Sprintf("The plan's tasks are not repeated here. They are in %s.", file))
}

func (t *Task) context() string {
	text := ""
	for above := t.parent; above != nil; above = above.parent {
		text = paragraphs(clip(above.Text, maxContext), text)
	}
	return paragraphs(t.group, t.spot.above(), text)
}

// clip ends a long text at a whole line, and says so.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	kept := strings.ToValidUTF8(text[:limit], "")
	if end := strings.LastIndex(kept, "\n"); end > 0 {
		kept = kept[:end]
	}
	return kept + "\n[This goes on in the plan.]"
}
