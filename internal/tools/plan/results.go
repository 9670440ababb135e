package plan

import (
	"cmp"
	"errors"
	"io"

	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/text/charset"
)

// ReadResults takes the event that ends a for_each, or its payload.
func ReadResults(r io.Reader) (results []TaskResult, err error) {
	raw, err := io.ReadAll(r)
	event := charset.Decode(raw)
	list := gjson.Get(event, "results")
	if !list.Exists() {
		list = gjson.Get(event, "payload.results")
	}
	if !list.IsArray() {
		return nil, cmp.Or(err, errors.New(`standard input has no results: give the end of a for_each, as in {"results": [{"key": "1.1", "ok": true}]}`))
	}
	for _, result := range list.Array() {
		reason := result.Get("reason").Str
		// The item may have ended well, and its merge failed.
		if summary := result.Get("payload.summary").Str; summary != "" && reason == "it ended with "+result.Get("topic").Str {
			reason = summary
		}
		results = append(results, TaskResult{Key: result.Get("key").String(), OK: result.Get("ok").Bool(), Reason: reason})
	}
	return results, err
}
