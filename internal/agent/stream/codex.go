package stream

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// codex reads `codex exec --json`. Only turn.failed is fatal: errors also
// appear in turns that succeed.
type codex struct{}

// codexPatience is how many of codex's endless waits for the network to sit
// through. Later ones are better spent in ralph's own back-off, which shows.
const codexPatience = 3

func (codex) read(t *turn, event gjson.Result) {
	switch event.Get("type").Str {
	case "item.started":
		codexCall(t, event.Get("item"))
	case "item.completed":
		codexItem(t, field(event, "item"))
	case "error":
		codexError(t, event.Get("message").Str)
	case "turn.completed":
		t.spend(t.usage.Plus(inclusiveTokens(event.Get("usage"), "cached_input_tokens")))
		t.finish(nil)
	case "turn.failed":
		t.finish(diagnose(0, event.Get("error.message").Str))
	}
}

func codexError(t *turn, message string) {
	if !strings.HasPrefix(message, "Reconnecting") {
		t.notice(message)
		return
	}
	trouble, endless := diagnose(0, message), strings.Contains(message, "waiting for network")
	if endless {
		trouble.Class = Network
	}
	t.retry(trouble)
	t.hopeless = t.hopeless || endless && t.retries >= codexPatience
}

// codexCall reports an item as a tool call, if it is one.
func codexCall(t *turn, item gjson.Result) bool {
	id := item.Get("id").Str
	if _, reported := t.tools[id]; reported {
		return true
	}
	switch kind := item.Get("type").Str; kind {
	case "command_execution":
		t.call(id, "shell", item.Get("command").Str)
	case "file_change":
		var paths []string
		for _, path := range item.Get("changes.#.path").Array() {
			paths = append(paths, path.Str)
		}
		t.call(id, "edit", strings.Join(paths, " "))
	case "mcp_tool_call":
		t.call(id, item.Get("tool").Str, gist(item.Get("arguments")))
	case "web_search":
		t.call(id, kind, item.Get("query").Str)
	default:
		return false
	}
	return true
}

func codexItem(t *turn, item gjson.Result) {
	switch kind := item.Get("type").Str; {
	case kind == "agent_message":
		t.say(field(item, "text").Str)
	case kind == "error":
		t.notice(item.Get("message").Str)
	case codexCall(t, item):
		id, status := item.Get("id").Str, item.Get("status").Str
		if status == "declined" {
			t.deny(t.tools[id])
		}
		output := cmp.Or(item.Get("aggregated_output").Str, prose(item.Get("result.content")))
		t.answer(id, output, status == "failed" || status == "declined")
	}
}
