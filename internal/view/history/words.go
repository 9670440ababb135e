package history

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ralph/ralph/internal/agent/backend"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/plain"
)

// Named gives a hat's name, and its item's if it has one.
func Named(hat, item string) string {
	const itemWidth = 40
	if item == "" {
		return hat
	}
	return fmt.Sprintf("%s [%s]", hat, plain.Line(item, itemWidth))
}

// CostAndTokens gives a cost, and the tokens if any were counted.
func (t Totals) CostAndTokens() string {
	if t.Tokens() == 0 {
		return t.Cost()
	}
	return fmt.Sprintf("%s, tokens: %d in (%d cached) and %d out", t.Cost(), t.InputTokens+t.CachedTokens, t.CachedTokens, t.OutputTokens)
}

// LabelledCost is CostAndTokens for a line that begins "Cost:".
func (t Totals) LabelledCost() string { return strings.TrimPrefix(t.CostAndTokens(), "cost ") }

// Title names a job on one line.
func (j *Job) Title() string {
	if j.Kind == Turn {
		return fmt.Sprintf("#%d %s (%s)", j.Iteration, Named(j.Hat, j.Item), backend.Agent{Name: j.Backend}.Label())
	}
	return fmt.Sprintf("%s (%s)", Named(j.Hat, j.Item), j.Kind)
}

// Summary says what came of a job.
func (j *Job) Summary() string {
	if j.Outcome == Working {
		return "not finished"
	}
	text := fmt.Sprintf("%s in %s", j.Outcome, phrase.Duration(j.Ended.Sub(j.Began)))
	if j.Kind == Command && j.Outcome != Interrupted {
		text = fmt.Sprintf("exited %d in %s", j.Exit, phrase.Duration(j.Ended.Sub(j.Began)))
	}
	if j.Usage.CostUSD > 0 {
		text += ", " + j.Usage.Cost()
	}
	if why := cmp.Or(j.Detail, strings.Join(j.Topics, ", ")); why != "" {
		text += ": " + why
	}
	return text
}
