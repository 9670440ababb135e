package stream

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// acp reads the agent's half of an Agent Client Protocol conversation.
type acp struct {
	// vague is a call announced by its tool's name alone. The next message
	// usually says what it does, so it is reported then.
	vague *acpCall
}

type acpCall struct{ id, kind, title string }

// acpAuthRequired is the protocol's error code for a missing login.
const acpAuthRequired = -32000

func (a *acp) read(t *turn, message gjson.Result) {
	if call := a.vague; call != nil {
		if update := message.Get("params.update"); update.Get("toolCallId").Str == call.id {
			call.title = cmp.Or(update.Get("title").Str, call.title)
		}
		a.vague = nil
		t.call(call.id, call.kind, call.title)
	}
	if method := message.Get("method"); method.Exists() {
		if method.Str == "session/update" {
			a.update(t, message.Get("params.update"))
		}
		return
	}
	if problem := message.Get("error"); problem.IsObject() {
		t.finish(acpFailure(problem))
	} else if result := message.Get("result"); result.Get("stopReason").Exists() {
		acpResult(t, result)
	}
}

func (a *acp) update(t *turn, update gjson.Result) {
	switch update.Get("sessionUpdate").Str {
	case "agent_message_chunk":
		t.sayPiece(update.Get("content.text").Str)
	case "tool_call":
		call := acpCall{update.Get("toolCallId").Str, cmp.Or(update.Get("kind").Str, "tool"), cmp.Or(update.Get("title").Str, gist(update.Get("rawInput")))}
		if update.Get("status").Str == "pending" && !strings.Contains(call.title, " ") {
			a.vague = &call
			return
		}
		t.call(call.id, call.kind, call.title)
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
