package stream

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// gemini reads `gemini --output-format stream-json`.
type gemini struct {
	lastError string // a failed result does not always repeat it
}

// geminiExits are the statuses with which gemini refuses to start: for its
// login, its sandbox, its settings and an untrusted folder.
var geminiExits = map[int]Class{41: Login, 44: Setup, 52: Setup, 55: Setup}

func (g *gemini) read(t *turn, event gjson.Result) {
	switch event.Get("type").Str {
	case "message":
		if event.Get("role").Str == "assistant" {
			t.sayPiece(field(event, "content").Str)
		}
	case "tool_use":
		t.call(event.Get("tool_id").Str, event.Get("tool_name").Str, gist(event.Get("parameters")))
	case "tool_result":
		geminiToolResult(t, event)
	case "error":
		g.lastError = event.Get("message").Str
		t.notice(g.lastError)
	case "result":
		t.spend(geminiUsage(event.Get("stats")))
		var failure *Failure
		if event.Get("status").Str != "success" {
			failure = diagnose(0, cmp.Or(event.Get("error.message").Str, g.lastError))
		}
		t.finish(failure)
	}
}

// geminiUsage counts thinking as output. It shows only in the total.
func geminiUsage(stats gjson.Result) Usage {
	usage := inclusiveTokens(stats, "cached")
	usage.Output = max(usage.Output, stats.Get("total_tokens").Int()-stats.Get("input_tokens").Int())
	return usage
}

func geminiToolResult(t *turn, event gjson.Result) {
	id := event.Get("tool_id").Str
	switch tool := t.tools[id]; event.Get("error.type").Str {
	case "policy_violation":
		t.deny(tool)
	case "tool_not_registered":
		// gemini withholds these when it may not run them. Any other unknown
		// name is the model's own invention.
		if tool == "run_shell_command" || tool == "write_file" || tool == "replace" {
			t.deny(tool)
		}
	}
	t.answer(id, cmp.Or(event.Get("output").Str, event.Get("error.message").Str), event.Get("status").Str == "error")
}
