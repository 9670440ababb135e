package stream

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// claude reads `claude --output-format stream-json`.
type claude struct {
	counted string // the message whose tokens were last added
	errName string // what claude called its last API error
	resetAt time.Time
	command bool // the prompt was taken for a slash command
}

func (c *claude) read(t *turn, event gjson.Result) {
	switch field(event, "type").Str {
	case "assistant":
		c.assistant(t, event)
	case "user":
		readToolResults(t, event)
	case "system":
		c.system(t, event)
	case "rate_limit_event":
		c.rateLimit(t, event.Get("rate_limit_info"))
	case "result":
		t.spend(claudeUsage(event))
		t.capped = event.Get("subtype").Str == "error_max_budget_usd"
		readDenials(t, event)
		c.result(t, event)
	}
}

func (c *claude) assistant(t *turn, event gjson.Result) {
	message := field(event, "message")
	if field(message, "model").Str == "<synthetic>" { // claude's words, not the model's
		c.errName, c.command = event.Get("error").Str, event.Get("local_command_source").Exists()
		return
	}
	readBlocks(t, field(message, "content"), speaker(t, event))
	// Each block repeats its message's usage. This sum serves until the result
	// replaces it, and for good if claude is killed.
	if id := field(message, "id").Str; id != c.counted {
		c.counted = id
		t.spend(t.usage.Plus(anthropicTokens(message.Get("usage"))))
	}
}

// speaker returns what takes a message's text. A subagent's words are a tool's output.
func speaker(t *turn, event gjson.Result) func(string) {
	if field(event, "parent_tool_use_id").Str != "" {
		return t.notice
	}
	return t.say
}

func (c *claude) rateLimit(t *turn, info gjson.Result) {
	c.resetAt = time.Time{}
	if info.Get("status").Str == "rejected" {
		c.resetAt = epoch(info.Get("resetsAt"))
	}
	quota := claudeQuota(info)
	switch {
	case quota.Extra && t.rules.NoExtraUsage:
		t.barred = &Failure{Class: UsageLimit, Message: ExtraForbidden, ResetAt: c.resetAt, Lasts: week}
	case quota.Extra && !t.quota.Extra:
		t.notice("the subscription is spent; this turn is billed as extra usage")
	}
	t.quota = quota
}

func (c *claude) system(t *turn, event gjson.Result) {
	switch event.Get("subtype").Str {
	case "init":
		t.finished = false
	case "background_tasks_changed":
		t.background = event.Get("tasks.#").Int() > 0
	case "api_retry":
		trouble := &Failure{Class: Network, Message: "no answer from the API"}
		if status := event.Get("error_status").Int(); status != 0 {
			trouble = diagnose(status, fmt.Sprintf("API error %d: %s", status, event.Get("error").Str))
		}
		t.retry(trouble)
	case "permission_denied":
		t.deny(event.Get("tool_name").Str)
	case "model_fallback", "informational":
		t.notice(event.Get("content").Str)
	}
}

// claudeClasses goes by claude's own names for errors.
var claudeClasses = map[string]Class{
	"usage_limit_reached":   UsageLimit,
	"connection_failed":     Network,
	"no_credential":         Login,
	"authentication_failed": Login,
	"billing_error":         Login,
	"prompt_too_long":       ContextOverflow,
	"model_not_found":       Setup,
	"server_error":          Overload,
}

func (c *claude) result(t *turn, event gjson.Result) {
	text := event.Get("result").Str
	switch {
	case c.command:
		t.finish(&Failure{Class: Setup, Message: "the prompt was taken for a command: " + text})
	case event.Get("is_error").Bool() || strings.HasPrefix(event.Get("subtype").Str, "error"):
		t.finish(c.failure(t, event, text))
	default:
		if text != "" && text != t.final && len(t.tags.found) == 0 {
			t.tags.scan(text)
		}
		t.final = cmp.Or(text, t.final)
		t.finish(nil)
	}
}

func (c *claude) failure(t *turn, event gjson.Result, text string) *Failure {
	reason, status := event.Get("terminal_reason").Str, event.Get("api_error_status").Int()
	// The result's text is the model's own, unless an API error replaced it.
	if text == "" || text == t.final || reason == "completed" {
		class := Crash
		if reason == "completed" && len(t.denied) > 0 {
			class = Permission
		}
		return &Failure{Class: class, Message: cmp.Or(event.Get("errors.0").Str, reason, event.Get("subtype").Str)}
	}
	failure := diagnose(status, text)
	failure.Class = cmp.Or(claudeClasses[event.Get("api_error").Str], claudeClasses[reason], claudeClasses[c.errName], failure.Class)
	if !c.resetAt.IsZero() && (failure.Class == UsageLimit || status == 429) {
		failure.Class, failure.ResetAt = UsageLimit, c.resetAt
	}
	return failure
}

// claudeUsage prefers modelUsage, which covers subagents and earlier results.
func claudeUsage(result gjson.Result) Usage {
	var usage Usage
	for _, model := range result.Get("modelUsage").Map() {
		usage = usage.Plus(Usage{
			Input:  model.Get("inputTokens").Int() + model.Get("cacheCreationInputTokens").Int(),
			Cached: model.Get("cacheReadInputTokens").Int(),
			Output: model.Get("outputTokens").Int(),
		})
	}
	usage = cmp.Or(usage, anthropicTokens(result.Get("usage")))
	cost := result.Get("total_cost_usd")
	usage.CostUSD, usage.CostReported = cost.Float(), cost.Exists()
	return usage
}

func anthropicTokens(usage gjson.Result) Usage {
	return Usage{
		Input:  usage.Get("input_tokens").Int() + usage.Get("cache_creation_input_tokens").Int(),
		Cached: usage.Get("cache_read_input_tokens").Int(),
		Output: usage.Get("output_tokens").Int(),
	}
}

func readBlocks(t *turn, content gjson.Result, say func(string)) {
	for block := range elements(content) {
		switch field(block, "type").Str {
		case "text":
			say(field(block, "text").Str)
		case "tool_use":
			t.call(block.Get("id").Str, block.Get("name").Str, gist(block.Get("input")))
		}
	}
}

func readToolResults(t *turn, event gjson.Result) {
	for _, block := range event.Get("message.content").Array() {
		if block.Get("type").Str == "tool_result" {
			t.answer(block.Get("tool_use_id").Str, prose(block.Get("content")), block.Get("is_error").Bool())
		}
	}
}

func readDenials(t *turn, result gjson.Result) {
	for _, denial := range result.Get("permission_denials").Array() {
		t.deny(denial.Get("tool_name").Str)
	}
}

func epoch(seconds gjson.Result) time.Time {
	const year3000 = 32503680000
	if n := seconds.Int(); n > 0 && n < year3000 {
		return time.Unix(n, 0)
	}
	return time.Time{}
}
