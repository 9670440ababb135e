package stream

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// copilot reads `copilot --output-format json`.
type copilot struct{}

func (copilot) read(t *turn, event gjson.Result) {
	switch data := event.Get("data"); event.Get("type").Str {
	case "assistant.message":
		if data.Get("parentToolCallId").Str == "" {
			t.say(data.Get("content").Str)
		}
	case "tool.execution_start":
		t.call(data.Get("toolCallId").Str, data.Get("toolName").Str, gist(data.Get("arguments")))
	case "tool.execution_complete":
		copilotToolResult(t, data)
	case "model.call_failure":
		t.retry(copilotTrouble(data))
	case "session.error":
		t.failure = copilotFailure(t, data)
	case "abort":
		t.failure = &Failure{Class: Crash, Message: "copilot was aborted: " + data.Get("reason").Str}
	case "result":
		if t.failure == nil && (event.Get("exitCode").Int() != 0 || len(t.tools) > 0) {
			t.failure = &Failure{Class: Crash, Message: "copilot ended before its work did"}
		}
		t.finish(t.failure)
	}
}

func copilotToolResult(t *turn, data gjson.Result) {
	id := data.Get("toolCallId").Str
	if data.Get("error.code").Str == "denied" {
		t.deny(t.tools[id])
	}
	failed := !data.Get("success").Bool() || data.Get("shellExecution.exitCode").Int() != 0
	t.answer(id, cmp.Or(data.Get("result.content").Str, data.Get("error.message").Str), failed)
}

func copilotTrouble(data gjson.Result) *Failure {
	body := data.Get("errorMessage").Str
	trouble := diagnose(data.Get("statusCode").Int(), cmp.Or(gjson.Get(body, "message").Str, body))
	if data.Get("failureKind").Str == "transport" {
		trouble.Class = Network
	}
	trouble.ResetAt = epoch(gjson.Get(body, "resets_at"))
	return trouble
}

func copilotFailure(t *turn, data gjson.Result) *Failure {
	failure := diagnose(data.Get("statusCode").Int(), data.Get("message").Str)
	switch data.Get("errorType").Str {
	case "authentication":
		failure.Class = Login
	case "quota":
		failure.Class = UsageLimit
	}
	if t.trouble != nil {
		failure.ResetAt = t.trouble.ResetAt
	}
	return failure
}
