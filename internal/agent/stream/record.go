// Package stream reads what agent CLIs print into one set of typed records,
// and judges how a turn went. It starts no process and reads no clock, so a
// live turn and a stored log take the same path.
//
// Text in a Record or a TurnResult is as the agent gave it: pass it through
// package plain before it reaches a terminal.
package stream

import "strings"

// A Kind says what a Record reports.
type Kind string

// The kinds of Record.
const (
	Text       Kind = "text"        // the agent speaks
	ToolCall   Kind = "tool_call"   // Text is the command, the path or the arguments
	ToolResult Kind = "tool_result" // Text is the tool's output
	Spent      Kind = "usage"       // Usage is the turn's total so far
	Retry      Kind = "retry"       // the CLI is trying its provider again
	Notice     Kind = "notice"      // anything else that the CLI says for itself
)

// A Record is one thing that happened in a turn.
type Record struct {
	Kind   Kind   `json:"kind"`
	Text   string `json:"text,omitempty"`
	Tool   string `json:"tool,omitempty"`
	Failed bool   `json:"failed,omitempty"` // of a ToolResult
	Usage  Usage  `json:"usage,omitzero"`
}

// Usage is what a turn consumed. The three counts do not overlap, whatever
// the CLI's own convention.
type Usage struct {
	Input  int64 `json:"input,omitempty"`  // not served from the provider's cache
	Cached int64 `json:"cached,omitempty"` // input served from it
	Output int64 `json:"output,omitempty"` // reasoning included

	CostUSD float64 `json:"cost_usd,omitempty"`
	// CostReported tells a turn that was free from one whose cost is unknown.
	CostReported bool `json:"cost_reported,omitempty"`
}

// Plus returns the sum of two usages.
func (u Usage) Plus(v Usage) Usage {
	return Usage{
		Input: u.Input + v.Input, Cached: u.Cached + v.Cached, Output: u.Output + v.Output,
		CostUSD: u.CostUSD + v.CostUSD, CostReported: u.CostReported || v.CostReported,
	}
}

// Estimate prices the tokens, given dollars for a million of each kind.
func (u Usage) Estimate(input, cached, output float64) float64 {
	return (float64(u.Input)*input + float64(u.Cached)*cached + float64(u.Output)*output) / 1e6
}

// A TurnResult is how a turn went. A failed turn has its usage too.
type TurnResult struct {
	// Conversation is the id by which the CLI could resume the turn, if it gave one.
	Conversation string
	// Final is the agent's own last message, or the end of a very long one.
	Final string
	// Tags are the <event> tags in all that the agent itself said.
	Tags  []Tag
	Usage Usage
	// Uncounted says that the turn consumed more than its Usage shows.
	Uncounted bool
	// Capped says that the CLI stopped itself at the budget that it was given.
	Capped bool
	Quota  Quota
	// Denied names the tools that the CLI refused to run.
	Denied []string
	// Failure is nil after a clean turn.
	Failure *Failure
}

// Denial returns the failure to report if the turn achieved nothing, or nil
// when no tool was denied. Only the caller can see what a turn achieved.
func (r TurnResult) Denial() *Failure {
	if len(r.Denied) == 0 {
		return nil
	}
	return &Failure{Class: Permission, Message: "the agent was denied " + strings.Join(r.Denied, ", ")}
}
