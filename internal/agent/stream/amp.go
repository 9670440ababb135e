package stream

import "github.com/tidwall/gjson"

// amp reads `amp --stream-json`. It has claude's shape, but each message comes
// once, with its own tokens, and an error has a field to itself.
type amp struct{}

func (amp) read(t *turn, event gjson.Result) {
	switch event.Get("type").Str {
	case "assistant":
		readBlocks(t, event.Get("message.content"), speaker(t, event))
		t.spend(t.usage.Plus(anthropicTokens(event.Get("message.usage"))))
	case "user":
		readToolResults(t, event)
	case "system", "result":
		if problem := event.Get("error"); problem.Exists() || event.Get("is_error").Bool() {
			t.finish(diagnose(0, problem.String()))
		} else if event.Get("type").Str == "result" {
			t.finish(nil)
		}
	}
}
