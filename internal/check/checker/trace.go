package checker

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/text/lists"
)

// A Trace is a run, from its start.
type Trace struct {
	Auto  bool   `json:"auto,omitempty"`
	Steps []Step `json:"steps"`
	// Ending is nil if the run could go on.
	Ending *eventloop.Ending `json:"ending,omitempty"`
}

// A Step is a move and what came of it. The first is the start, and has no hat.
type Step struct {
	Move
	// Assumed lists the conditions that were taken to hold, or not to.
	Assumed []Assumption `json:"assumed,omitempty"`
	// Published lists the topics that followed, the move's own included.
	Published []string `json:"published,omitempty"`
}

// An Assumption is the way that a condition in a guard was taken to go.
type Assumption struct {
	Condition string `json:"condition"`
	Holds     bool   `json:"holds"`
}

func (a Assumption) String() string {
	if a.Holds {
		return a.Condition
	}
	return "not (" + a.Condition + ")"
}

func (t *transition) trace() *Trace {
	trace := &Trace{Ending: t.ending}
	for ; t != nil; t = t.previous() {
		trace.Steps, trace.Auto = append(trace.Steps, t.Step), t.auto
	}
	slices.Reverse(trace.Steps)
	return trace
}

// Lines gives a line for each step. A long trace keeps only its two ends.
func (t *Trace) Lines() []string {
	const head, tail = 8, 8
	var lines []string
	for _, s := range t.Steps {
		lines = append(lines, s.String())
	}
	if t.Auto {
		lines[0] += " (with --auto)"
	}
	if skipped := len(lines) - head - tail; skipped > 1 {
		lines = slices.Replace(lines, head, head+skipped, fmt.Sprintf("(%d more steps)", skipped))
	}
	if t.Ending != nil {
		lines = append(lines, fmt.Sprintf("the run ends: %s (exit %d)", t.Ending.Reason, t.Ending.Reason.ExitCode()))
	}
	return lines
}

func (s Step) String() string {
	text := cmp.Or(s.Hat, "start")
	switch {
	case s.Fails:
		text += " fails"
	case s.Exit != 0:
		text += fmt.Sprintf(" exits %d", s.Exit)
	case s.Silent:
		text += " emits nothing"
	case len(s.Topics) > 0 && !slices.Contains(s.Published, s.Topics[len(s.Topics)-1]):
		text += " tries " + strings.Join(s.Topics, ", ")
	}
	const most = 8
	for _, topic := range lists.First(s.Published, most) {
		text += " -> " + topic
	}
	if len(s.Published) > most {
		text += " -> ..."
	}
	var assumed []string
	for _, a := range s.Assumed {
		assumed = append(assumed, a.String())
	}
	if len(assumed) > 0 {
		text += "  [if " + strings.Join(assumed, ", ") + "]"
	}
	return text
}
