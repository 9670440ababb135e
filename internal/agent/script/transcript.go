package script

import (
	"encoding/json"
	"errors"
	"io"
	"strconv"
)

// A stagedError is a `fail` step's text, which stands for a CLI's own error.
type stagedError string

func (e stagedError) Error() string { return string(e) }

// transcript prints a turn in claude's stream format.
type transcript struct {
	out   io.Writer
	calls int
}

type event struct {
	Type    string   `json:"type"`
	Message *message `json:"message,omitempty"`
	Result  string   `json:"result,omitempty"`
	Errors  []string `json:"errors,omitempty"`
	IsError bool     `json:"is_error,omitempty"`
	Cost    *float64 `json:"total_cost_usd,omitempty"`
}

type message struct {
	Model   string  `json:"model"`
	Content []block `json:"content"`
}

type block struct {
	Type      string            `json:"type"`
	Text      string            `json:"text,omitempty"`
	ID        string            `json:"id,omitempty"`
	Name      string            `json:"name,omitempty"`
	Input     map[string]string `json:"input,omitempty"`
	ToolUseID string            `json:"tool_use_id,omitempty"`
	Content   string            `json:"content,omitempty"`
	IsError   bool              `json:"is_error,omitempty"`
}

func (t *transcript) text(text string) { t.block("assistant", block{Type: "text", Text: text}) }

func (t *transcript) call(tool, key, argument string) (id string) {
	t.calls++
	id = strconv.Itoa(t.calls)
	t.block("assistant", block{Type: "tool_use", ID: id, Name: tool, Input: map[string]string{key: argument}})
	return id
}

func (t *transcript) answer(id, output string, failed bool) {
	t.block("user", block{Type: "tool_result", ToolUseID: id, Content: output, IsError: failed})
}

func (t *transcript) success(final string, cost float64) {
	t.print(event{Type: "result", Result: final, Cost: &cost})
}

// failure puts a staged error where ralph classifies it, and a command's
// output where it does not.
func (t *transcript) failure(err error, cost float64) {
	result := event{Type: "result", IsError: true, Errors: []string{err.Error()}, Cost: &cost}
	if staged, ok := errors.AsType[stagedError](err); ok {
		result.Result = string(staged)
	}
	t.print(result)
}

func (t *transcript) block(kind string, content block) {
	t.print(event{Type: kind, Message: &message{Model: "scripted", Content: []block{content}}})
}

func (t *transcript) print(e event) {
	// With its output gone there is nobody to tell, and the turn fails for want of a result.
	_ = json.NewEncoder(t.out).Encode(e)
}
