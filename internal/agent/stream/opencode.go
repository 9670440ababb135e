package stream

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// opencode reads `opencode run --format json`. It has no final event: a step
// that ends without a tool call is the nearest thing.
type opencode struct {
	usedTool bool // in this step; some providers say "stop" all the same
}

func (o *opencode) read(t *turn, event gjson.Result) {
	switch part := event.Get("part"); event.Get("type").Str {
	case "step_start":
		t.finished, o.usedTool = false, false
	case "text":
		if part.Get("synthetic").Bool() { // opencode prompting itself to go on
			t.finished, t.final = false, ""
		} else {
			t.say(part.Get("text").Str)
		}
	case "tool_use":
		o.usedTool = true
		opencodeTool(t, part)
	case "step_finish":
		t.spend(t.usage.Plus(opencodeUsage(part)))
		// Not finish: the step may be a summary, in a loop of overflows.
		reason := part.Get("reason").Str
		t.finished = !o.usedTool && reason != "tool-calls" && reason != "unknown" && !t.hopeless
	case "error":
		opencodeError(t, event.Get("error"))
	}
}

func opencodeTool(t *turn, part gjson.Result) {
	id, tool, state := part.Get("callID").Str, part.Get("tool").Str, part.Get("state")
	t.call(id, tool, gist(state.Get("input")))
	t.uncounted = t.uncounted || tool == "task" // a subagent, whose steps are not in this stream
	refusal := state.Get("error").Str
	if strings.HasPrefix(refusal, "The user rejected permission") || strings.HasPrefix(refusal, "The user has specified a rule") {
		t.deny(tool)
	}
	t.answer(id, cmp.Or(state.Get("output").Str, refusal), refusal != "" || state.Get("metadata.exit").Int() != 0)
}

func opencodeUsage(part gjson.Result) Usage {
	tokens := part.Get("tokens")
	cost := part.Get("cost").Float()
	return Usage{
		Input:   tokens.Get("input").Int() + tokens.Get("cache.write").Int(),
		Cached:  tokens.Get("cache.read").Int(),
		Output:  tokens.Get("output").Int() + tokens.Get("reasoning").Int(),
		CostUSD: cost, CostReported: cost > 0, // a model with no known price costs 0
	}
}

func opencodeError(t *turn, problem gjson.Result) {
	name := problem.Get("name").Str
	failure := diagnose(problem.Get("data.statusCode").Int(), cmp.Or(problem.Get("data.message").Str, name))
	switch name {
	case "ContextOverflowError": // it compacts and tries again, without end
		failure.Class, t.forgiven = ContextOverflow, true
		t.retry(failure)
		return
	case "ProviderAuthError":
		failure.Class = Login
	}
	failure.ResetAt = epoch(gjson.Get(problem.Get("data.responseBody").Str, "error.resets_at"))
	t.finish(failure)
}
