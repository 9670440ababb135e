package stream

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// pi reads `pi --mode json`. It exits 0 whatever happened.
type pi struct{}

func (pi) read(t *turn, event gjson.Result) {
	switch event.Get("type").Str {
	case "message_end":
		if message := event.Get("message"); message.Get("role").Str == "assistant" {
			piMessage(t, message)
		}
	case "tool_execution_start":
		t.call(event.Get("toolCallId").Str, event.Get("toolName").Str, gist(event.Get("args")))
	case "tool_execution_end":
		t.answer(event.Get("toolCallId").Str, prose(event.Get("result.content")), event.Get("isError").Bool())
	case "auto_retry_start":
		t.retry(diagnose(0, event.Get("errorMessage").Str))
	case "agent_end":
		// After an error this is no end: a retry or a compaction may follow.
		if t.failure == nil {
			t.finish(nil)
		}
	}
}

func piMessage(t *turn, message gjson.Result) {
	usage := message.Get("usage")
	cost := usage.Get("cost.total").Float()
	switch reason := message.Get("stopReason").Str; reason {
	case "error", "aborted":
		t.failure = diagnose(0, cmp.Or(message.Get("errorMessage").Str, reason))
	default:
		t.progress()
		t.say(prose(message.Get("content")))
	}
	t.spend(t.usage.Plus(Usage{
		Input:   usage.Get("input").Int() + usage.Get("cacheWrite").Int(),
		Cached:  usage.Get("cacheRead").Int(),
		Output:  usage.Get("output").Int(),
		CostUSD: cost, CostReported: cost > 0, // a model with no known price costs 0
	}))
}
