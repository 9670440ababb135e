package modelserver

import (
	"net/http"

	"github.com/tidwall/gjson"
)

// responses is OpenAI's Responses API.
type responses struct{}

func (responses) read(body gjson.Result) (said, results []string) {
	return textsAt(body, `input.#(role=="user")#.content`), textsAt(body, `input.#(type%"*_call_output")#.output`)
}

func (d responses) stream(w http.ResponseWriter, a answer) {
	send(w, object{"type": "response.created", "response": object{"id": "resp_" + a.id, "model": a.model}})
	if a.text != "" {
		send(w, object{"type": "response.output_item.added", "item": d.message(a, []object{})})
	}
	for _, piece := range a.pieces() {
		send(w, object{"type": "response.output_text.delta", "item_id": "msg_" + a.id, "delta": piece})
	}
	for _, item := range d.items(a) {
		send(w, object{"type": "response.output_item.done", "item": item})
	}
	send(w, object{"type": "response.completed", "response": d.whole(a)})
}

func (d responses) whole(a answer) object {
	return object{"id": "resp_" + a.id, "model": a.model, "status": "completed", "output": d.items(a), "usage": object{
		"input_tokens": InputTokens, "input_tokens_details": object{"cached_tokens": CachedTokens},
		"output_tokens": OutputTokens, "output_tokens_details": object{"reasoning_tokens": 0},
		"total_tokens": InputTokens + OutputTokens,
	}}
}

func (d responses) items(a answer) []object {
	items := []object{}
	if a.text != "" {
		items = append(items, d.message(a, []object{{"type": "output_text", "text": a.text}}))
	}
	if a.call == nil {
		return items
	}
	item := object{"call_id": "call_" + a.id, "name": a.call.name}
	if a.call.code != "" {
		item["type"], item["input"] = "custom_tool_call", a.call.code
	} else {
		item["type"], item["arguments"] = "function_call", encode(a.call.args)
	}
	return append(items, item)
}

func (responses) message(a answer, content []object) object {
	return object{"type": "message", "id": "msg_" + a.id, "role": "assistant", "content": content}
}

// fail is as in Chat, but that an overflow is reported within a stream.
func (responses) fail(w http.ResponseWriter, f Failure) {
	if f != ContextTooLong {
		chat{}.fail(w, f)
		return
	}
	e := openAIErrors[f]
	send(w, object{"type": "response.failed", "response": object{"id": "resp_0", "error": object{"code": e.code, "message": e.message}}})
}
