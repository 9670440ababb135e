package history

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ralph/ralph/eventloop"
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

// Dollars gives an amount for a person to read.
func Dollars(amount float64) string {
	if amount > 0 && amount < 0.1 {
		return fmt.Sprintf("$%.4f", amount)
	}
	return fmt.Sprintf("$%.2f", amount)
}

// Cost returns the cost for a person to read, with what is uncertain about it.
func (t Totals) Cost() string {
	if t.Unpriced && t.CostUSD == 0 {
		return "cost not reported"
	}
	text := Dollars(t.CostUSD)
	if t.Estimated {
		text += " (estimate)"
	}
	if t.Unpriced {
		text += " and turns of unknown cost"
	}
	return text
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

// TurnTitle names an agent's turn on one line.
func TurnTitle(iteration int, turn eventloop.Job, backendName string) string {
	return fmt.Sprintf("#%d %s (%s)", iteration, Named(turn.Hat, turn.Item), backend.Agent{Name: backendName}.Label())
}

// CommandText gives the script or the words of a `run` hat.
func CommandText(c eventloop.RunCommand) string {
	return strings.TrimSpace(c.Shell + strings.Join(c.Argv, " "))
}

// Title names a job on one line.
func (j *Job) Title() string {
	if j.Kind == Turn {
		return TurnTitle(j.Iteration, j.Job, j.Backend)
	}
	return fmt.Sprintf("%s (%s)", Named(j.Hat, j.Item), j.Kind)
}

// Summary says what came of a job.
func (j *Job) Summary() string {
	if j.Outcome == Working {
		return "not finished"
	}
	text := string(j.Outcome)
	if j.Kind == Command && j.Outcome != Interrupted {
		text = fmt.Sprintf("exited %d", j.Exit)
	}
	text += " in " + phrase.Duration(j.Ended.Sub(j.Began))
	if j.Usage.CostUSD > 0 {
		text += ", " + j.Usage.Cost()
	}
	return text + phrase.After(": ", cmp.Or(j.Detail, strings.Join(j.Topics, ", ")))
}
