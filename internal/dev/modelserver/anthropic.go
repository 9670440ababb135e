package modelserver

import (
	"net/http"
	"strconv"

	"github.com/tidwall/gjson"
)

// anthropic is the Messages API.
type anthropic struct{}

var anthropicErrors = map[Failure]wireError{
	Unauthorized:   {401, "authentication_error", "invalid x-api-key"},
	RateLimited:    {429, "rate_limit_error", "Rate limit exceeded"},
	UsageLimit:     {429, "rate_limit_error", "This request would exceed your account's rate limit."},
	ServerError:    {500, "api_error", "Internal server error"},
	Overloaded:     {529, "overloaded_error", "Overloaded"},
	ContextTooLong: {400, "invalid_request_error", "prompt is too long: 1200000 tokens > 1000000 maximum"},
}

func (anthropic) read(body gjson.Result) (said, results []string) {
	return textsAt(body, `messages.#(role=="user")#.content`),
		textsAt(body, `messages.#.content|@flatten|#(type=="tool_result")#.content`)
}

func (d anthropic) stream(w http.ResponseWriter, a answer) {
	send(w, object{"type": "message_start", "message": d.message(a, 1)})
	index := 0
	block := func(start object, deltas ...object) {
		send(w, object{"type": "content_block_start", "index": index, "content_block": start})
		for _, delta := range deltas {
			send(w, object{"type": "content_block_delta", "index": index, "delta": delta})
		}
		send(w, object{"type": "content_block_stop", "index": index})
		index++
	}
	if a.text != "" {
		var deltas []object
		for _, piece := range a.pieces() {
			deltas = append(deltas, object{"type": "text_delta", "text": piece})
		}
		block(object{"type": "text", "text": ""}, deltas...)
	}
	if a.call != nil {
		block(d.toolUse(a, object{}), object{"type": "input_json_delta", "partial_json": encode(a.call.args)})
	}
	send(w, object{
		"type":  "message_delta",
		"delta": object{"stop_reason": a.ending("tool_use", "end_turn")},
		"usage": object{"output_tokens": OutputTokens},
	}, object{"type": "message_stop"})
}

func (d anthropic) whole(a answer) object {
	content := []object{{"type": "text", "text": a.text}}
	if a.call != nil {
		content = append(content, d.toolUse(a, a.call.args))
	}
	message := d.message(a, OutputTokens)
	message["content"], message["stop_reason"] = content, a.ending("tool_use", "end_turn")
	return message
}

func (anthropic) message(a answer, outputTokens int) object {
	return object{
		"id": "msg_" + a.id, "type": "message", "role": "assistant", "model": a.model,
		"content": []object{}, "stop_reason": nil,
		"usage": object{
			"input_tokens": InputTokens - CachedTokens, "output_tokens": outputTokens,
			"cache_read_input_tokens": CachedTokens, "cache_creation_input_tokens": 0,
		},
	}
}

func (anthropic) toolUse(a answer, input object) object {
	return object{"type": "tool_use", "id": "toolu_" + a.id, "name": a.call.name, "input": input}
}

func (anthropic) fail(w http.ResponseWriter, f Failure) {
	f.setRetryAfter(w)
	if f == UsageLimit {
		w.Header().Set("Anthropic-Ratelimit-Unified-Status", "rejected")
		w.Header().Set("Anthropic-Ratelimit-Unified-Reset", strconv.FormatInt(usageReset(), 10))
		w.Header().Set("Anthropic-Ratelimit-Unified-Representative-Claim", "five_hour")
	}
	e := anthropicErrors[f]
	writeJSON(w, e.status, object{"type": "error", "error": object{"type": e.code, "message": e.message}})
}
