package modelserver

import (
	"fmt"
	"net/http"

	"github.com/tidwall/gjson"
)

// chat is OpenAI's Chat Completions API.
type chat struct{}

var openAIErrors = map[Failure]wireError{
	Unauthorized:   {401, "invalid_api_key", "Incorrect API key provided"},
	RateLimited:    {429, "rate_limit_exceeded", "Rate limit reached. Please try again in 1s."},
	UsageLimit:     {429, "usage_limit_reached", "The usage limit has been reached"},
	ServerError:    {500, "server_error", "Internal server error"},
	Overloaded:     {503, "server_is_overloaded", "The server is overloaded"},
	ContextTooLong: {400, "context_length_exceeded", "This model's maximum context length is 128000 tokens."},
}

func (chat) read(body gjson.Result) (said, results []string) {
	return textsAt(body, `messages.#(role=="user")#.content`), textsAt(body, `messages.#(role=="tool")#.content`)
}

func (d chat) stream(w http.ResponseWriter, a answer) {
	const kind = "chat.completion.chunk"
	delta := func(delta object) { send(w, d.completion(a, kind, object{"index": 0, "delta": delta})) }
	delta(object{"role": "assistant", "content": ""})
	for _, piece := range a.pieces() {
		delta(object{"content": piece})
	}
	if a.call != nil {
		delta(object{"tool_calls": d.toolCalls(a)})
	}
	send(w, d.final(a, kind, object{"delta": object{}}))
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func (d chat) whole(a answer) object {
	message := object{"role": "assistant", "content": a.text}
	if a.call != nil {
		message["tool_calls"] = d.toolCalls(a)
	}
	return d.final(a, "chat.completion", object{"message": message})
}

func (chat) completion(a answer, kind string, choice object) object {
	return object{"id": "chat_" + a.id, "object": kind, "created": 1, "model": a.model, "choices": []object{choice}}
}

func (d chat) final(a answer, kind string, choice object) object {
	choice["index"], choice["finish_reason"] = 0, a.ending("tool_calls", "stop")
	completion := d.completion(a, kind, choice)
	completion["usage"] = object{
		"prompt_tokens": InputTokens, "prompt_tokens_details": object{"cached_tokens": CachedTokens},
		"completion_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens,
	}
	return completion
}

func (chat) toolCalls(a answer) []object {
	function := object{"name": a.call.name, "arguments": encode(a.call.args)}
	return []object{{"index": 0, "id": "call_" + a.id, "type": "function", "function": function}}
}

func (chat) fail(w http.ResponseWriter, f Failure) {
	f.setRetryAfter(w)
	e := openAIErrors[f]
	details := object{"type": e.code, "code": e.code, "message": e.message}
	if f == UsageLimit {
		details["plan_type"], details["resets_at"] = "plus", usageReset()
	}
	writeJSON(w, e.status, object{"error": details})
}
