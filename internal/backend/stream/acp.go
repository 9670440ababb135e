package stream

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// acp reads the agent's half of an Agent Client Protocol conversation.
type acp struct{}

// acpAuthRequired is the protocol's error code for a missing login.
const acpAuthRequired = -32000

func (acp) read(t *turn, message gjson.Result) {
	if method := message.Get("method"); method.Exists() {
		if method.Str == "session/update" {
			acpUpdate(t, message.Get("params.update"))
		}
		return
	}
	if problem := message.Get("error"); problem.IsObject() {
		t.finish(acpFailure(problem))
	} else if result := message.Get("result"); result.Get("stopReason").Exists() {
		acpResult(t, result)
	}
}

func acpUpdate(t *turn, update gjson.Result) {
	switch update.Get("sessionUpdate").Str {
	case "agent_message_chunk":
		t.sayPiece(update.Get("content.text").Str)
	case "tool_call":
		detail := cmp.Or(update.Get("title").Str, gist(update.Get("rawInput")))
		t.call(update.Get("toolCallId").Str, cmp.Or(update.Get("kind").Str, "tool"), detail)
		acpToolResult(t, update)
	case "tool_call_update":
		acpToolResult(t, update)
	case "usage_update":
		if cost := update.Get("cost"); cost.Get("currency").Str == "USD" {
			usage := t.usage
			usage.CostUSD, usage.CostReported = cost.Get("amount").Float(), true
			t.spend(usage)
		}
	}
}

func acpToolResult(t *turn, update gjson.Result) {
	if status := update.Get("status").Str; status == "completed" || status == "failed" {
		t.answer(update.Get("toolCallId").Str, prose(update.Get("content.#.content")), status == "failed")
	}
}

func acpResult(t *turn, result gjson.Result) {
	tokens := result.Get("usage")
	t.spend(t.usage.Plus(Usage{
		Input:  tokens.Get("inputTokens").Int() + tokens.Get("cachedWriteTokens").Int(),
		Cached: tokens.Get("cachedReadTokens").Int(),
		Output: tokens.Get("outputTokens").Int() + tokens.Get("thoughtTokens").Int(),
	}))
	var failure *Failure
	if reason := result.Get("stopReason").Str; reason != "end_turn" {
		failure = &Failure{Class: Crash, Message: "the agent stopped early: " + reason}
	}
	t.forgiven = true // how it takes the closing of its input is no matter
	t.finish(failure)
}

func acpFailure(problem gjson.Result) *Failure {
	code, status := problem.Get("code").Int(), int64(0)
	if code >= 400 && code < 600 { // some agents pass on their provider's status
		status = code
	}
	// JSON-RPC's name for any error at all says nothing about a provider.
	message := strings.TrimLeft(strings.TrimPrefix(problem.Get("message").Str, "Internal error"), ": ")
	data := problem.Get("data")
	failure := diagnose(status, strings.TrimSpace(message+" "+cmp.Or(data.Get("details").Str, data.String())))
	if code == acpAuthRequired && failure.Class == Crash {
		failure.Class = Login
	}
	return failure
}
