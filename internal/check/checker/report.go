package checker

import (
	"fmt"
	"strings"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/text/lists"
)

// A Report is what a check found.
type Report struct {
	Findings []Finding `json:"findings"`
	// Fewest counts the agent turns of the shortest run that completes, with
	// no failure if there is such a run. It is -1 if none was found.
	Fewest int `json:"fewest_turns"`
	// Most counts those of the longest run, failed tries aside. It is
	// MaxIterations where nothing else is known to bound them.
	Most          int `json:"most_turns"`
	MaxIterations int `json:"max_iterations"`
	// Shortest is the run that Fewest counts.
	Shortest *Trace `json:"-"`

	States       int      `json:"states"`
	StoppedShort bool     `json:"stopped_short"`
	Assumptions  []string `json:"assumptions"`
}

// A Finding is one mistake.
type Finding struct {
	hats.Diagnostic
	// Possible marks one that hangs on how a guard goes.
	Possible bool `json:"possible,omitempty"`
	// Trace is the shortest way to it, or nil if no run leads there.
	Trace *Trace `json:"trace,omitempty"`

	subject string
}

// Count returns the number of findings of one severity.
func (r *Report) Count(severity hats.Severity) int {
	return len(lists.Filter(r.Findings, func(f Finding) bool { return f.Severity == severity }))
}

// Render returns the finding with its source line and its trace.
func (f Finding) Render() string {
	if f.Trace == nil {
		return f.Diagnostic.Render()
	}
	return f.Diagnostic.Render() + "\n  trace: " + strings.Join(f.Trace.Lines(), "\n         ")
}

// Turns says how many agent turns a run takes.
func (r *Report) Turns() string {
	fewest := "no run was found that completes"
	if r.Fewest >= 0 {
		fewest = fmt.Sprintf("fewest %d", r.Fewest)
	} else if r.StoppedShort {
		fewest = "fewest not known"
	}
	if r.Most == r.MaxIterations {
		return fmt.Sprintf("agent turns: %s, most %d (max_iterations)", fewest, r.Most)
	}
	return fmt.Sprintf("agent turns: %s, most %d", fewest, r.Most)
}

// Summary gives the turns, how far the search went, and what it assumed.
func (r *Report) Summary() string {
	extent := fmt.Sprintf("states explored: %d", r.States)
	if r.StoppedShort {
		extent = fmt.Sprintf("stopped short after %d states, so there may be more to find", r.States)
	}
	return r.Turns() + "\n" + extent + ", assuming that:\n  - " + strings.Join(r.Assumptions, "\n  - ")
}
