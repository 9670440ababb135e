package history

import "github.com/ralph/ralph/internal/store/journal"

// Totals adds up what agents have used.
type Totals struct {
	CostUSD float64 `json:"cost_usd"`
	// Each token is in exactly one of the three counts.
	InputTokens  int64 `json:"input_tokens"`
	CachedTokens int64 `json:"cached_tokens"`
	OutputTokens int64 `json:"output_tokens"`
	// Estimated says that some of the cost is an estimate, and Unpriced that
	// some is missing from it.
	Estimated bool `json:"cost_estimated"`
	Unpriced  bool `json:"cost_incomplete"`
}

// Add counts a step.
func (t *Totals) Add(step journal.Step) {
	if turn := step.Turn; turn != nil {
		t.CostUSD += step.Finished.CostUSD
		t.InputTokens += turn.InputTokens
		t.CachedTokens += turn.CachedTokens
		t.OutputTokens += turn.OutputTokens
		t.Estimated = t.Estimated || turn.Estimated
		_, spent := step.SpentTurn()
		t.Unpriced = t.Unpriced || turn.Uncounted || turn.Unpriced && (spent || turn.InputTokens+turn.CachedTokens+turn.OutputTokens > 0)
	}
}

// Tokens returns the count of every kind.
func (t Totals) Tokens() int64 { return t.InputTokens + t.CachedTokens + t.OutputTokens }
