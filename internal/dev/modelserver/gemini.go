package modelserver

import (
	"net/http"

	"github.com/tidwall/gjson"
)

const geminiStream = ":streamGenerateContent"

// gemini is Google's generateContent API.
type gemini struct{}

var geminiErrors = map[Failure]wireError{
	Unauthorized:   {401, "UNAUTHENTICATED", "Request had invalid authentication credentials."},
	RateLimited:    {429, "RESOURCE_EXHAUSTED", "Quota exceeded."},
	UsageLimit:     {429, "RESOURCE_EXHAUSTED", "You exceeded your current quota."},
	ServerError:    {500, "INTERNAL", "Internal error encountered."},
	Overloaded:     {503, "UNAVAILABLE", "The model is overloaded. Please try again later."},
	ContextTooLong: {400, "INVALID_ARGUMENT", "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576)."},
}

func (gemini) read(body gjson.Result) (said, results []string) {
	for _, response := range body.Get("contents.#.parts|@flatten|#.functionResponse.response").Array() {
		results = append(results, response.Get("output").String()+response.Get("error").String())
	}
	return textsAt(body, `contents.#(role=="user")#.parts`), results
}

func (d gemini) stream(w http.ResponseWriter, a answer) {
	parts := d.parts(a, a.pieces()...)
	last := max(0, len(parts)-1)
	for _, part := range parts[:last] {
		send(w, object{"candidates": []object{d.candidate([]object{part})}})
	}
	send(w, d.final(parts[last:]))
}

func (d gemini) whole(a answer) object { return d.final(d.parts(a, a.text)) }

func (gemini) parts(a answer, texts ...string) []object {
	parts := []object{}
	for _, text := range texts {
		parts = append(parts, object{"text": text})
	}
	if a.call != nil {
		parts = append(parts, object{"functionCall": object{"name": a.call.name, "args": a.call.args}})
	}
	return parts
}

func (gemini) candidate(parts []object) object {
	return object{"content": object{"role": "model", "parts": parts}}
}

func (d gemini) final(parts []object) object {
	candidate := d.candidate(parts)
	candidate["finishReason"] = "STOP"
	return object{"candidates": []object{candidate}, "usageMetadata": object{
		"promptTokenCount": InputTokens, "cachedContentTokenCount": CachedTokens,
		"candidatesTokenCount": OutputTokens, "totalTokenCount": InputTokens + OutputTokens,
	}}
}

func (gemini) fail(w http.ResponseWriter, f Failure) {
	const rpc = "type.googleapis.com/google.rpc."
	details := []object{}
	if f == UsageLimit {
		violation := object{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}
		details = append(details, object{"@type": rpc + "QuotaFailure", "violations": []object{violation}})
	}
	if seconds := f.retrySeconds(); seconds != "" {
		details = append(details, object{"@type": rpc + "RetryInfo", "retryDelay": seconds + "s"})
	}
	e := geminiErrors[f]
	writeJSON(w, e.status, object{"error": object{"code": e.status, "status": e.code, "message": e.message, "details": details}})
}
