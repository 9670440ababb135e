package stream

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// cursor reads `cursor-agent --output-format stream-json`. On most errors the
// stream just ends, and the reason is on standard error.
type cursor struct{}

func (cursor) read(t *turn, event gjson.Result) {
	switch event.Get("type").Str {
	case "assistant":
		t.say(prose(event.Get("message.content")))
	case "tool_call":
		cursorTool(t, event)
	case "result":
		tokens := event.Get("usage")
		t.spend(Usage{
			Input:  tokens.Get("inputTokens").Int() + tokens.Get("cacheWriteTokens").Int(),
			Cached: tokens.Get("cacheReadTokens").Int(),
			Output: tokens.Get("outputTokens").Int(),
		})
		t.finish(cursorFailure(t, event))
	}
}

func cursorFailure(t *turn, result gjson.Result) *Failure {
	if !result.Get("is_error").Bool() {
		return nil
	}
	// The result's text is all that the model said, run together, if it said anything.
	message := result.Get("error").Str
	if !t.working {
		message = cmp.Or(message, result.Get("result").Str)
	}
	return diagnose(0, message)
}

func cursorTool(t *turn, event gjson.Result) {
	id := event.Get("call_id").Str
	tool, call := onlyObject(event.Get("tool_call"))
	tool = cmp.Or(call.Get("name").Str, strings.TrimSuffix(tool, "ToolCall"))
	if event.Get("subtype").Str == "started" {
		t.call(id, tool, cmp.Or(gist(call.Get("args")), call.Get("arguments").Str))
		return
	}
	how, outcome := onlyObject(call.Get("result"))
	if how == "rejected" || how == "permissionDenied" {
		t.deny(tool)
	}
	output := cmp.Or(outcome.Get("stdout").Str+outcome.Get("stderr").Str, outcome.Get("content").Str, outcome.Raw)
	t.answer(id, output, how != "success" || outcome.Get("exitCode").Int() != 0)
}

// onlyObject reads a choice in cursor's way of writing one: an object under the name of its kind.
func onlyObject(choice gjson.Result) (kind string, object gjson.Result) {
	for key, value := range choice.ForEach {
		if value.IsObject() {
			return key.Str, value
		}
	}
	return "", gjson.Result{}
}
