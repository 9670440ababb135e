package stream

import (
	"strings"

	"github.com/tidwall/gjson"
)

// qwen reads `qwen --output-format stream-json`, which has claude's shape and
// other meanings.
type qwen struct{}

// qwenError opens the text that qwen puts in the model's mouth when a request
// fails. It exits 0 and reports success all the same.
const qwenError = "[API Error: "

func (qwen) read(t *turn, event gjson.Result) {
	switch event.Get("type").Str {
	case "assistant":
		qwenMessage(t, event)
	case "user":
		readToolResults(t, event)
	case "result":
		t.spend(inclusiveTokens(event.Get("usage"), "cache_read_input_tokens"))
		readDenials(t, event)
		if event.Get("is_error").Bool() {
			t.failure = diagnose(0, event.Get("error.message").Str)
		}
		t.finish(t.failure)
	}
}

func qwenMessage(t *turn, event gjson.Result) {
	message := event.Get("message")
	usage := inclusiveTokens(message.Get("usage"), "cache_read_input_tokens")
	readBlocks(t, message.Get("content"), func(text string) {
		switch at := strings.LastIndex(text, qwenError); {
		case event.Get("parent_tool_use_id").Str != "":
			t.notice(text)
		// The model's own last message has tokens; an error has none.
		case at >= 0 && usage == Usage{} && (at == 0 || strings.HasSuffix(text, "]")):
			t.failure = diagnose(0, text[at:])
		default:
			t.say(text)
		}
	})
	t.spend(t.usage.Plus(usage))
}

// inclusiveTokens reads a usage whose input counts the cached tokens too.
func inclusiveTokens(usage gjson.Result, cachedKey string) Usage {
	cached := usage.Get(cachedKey).Int()
	return Usage{Input: usage.Get("input_tokens").Int() - cached, Cached: cached, Output: usage.Get("output_tokens").Int()}
}
