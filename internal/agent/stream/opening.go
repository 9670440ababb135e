package stream

import (
	"strings"

	"github.com/tidwall/gjson"
)

// openings holds the type of each CLI's first event, and a field that it has.
// qwen's are claude's with one more field, so they come first.
var openings = []struct {
	format      Format
	kind, field string
}{
	{Qwen, "system", "qwen_code_version"},
	{Claude, "system", "session_id"},
	{Qwen, "result", "error.message"},
	{Claude, "result", "session_id"},
	{Codex, "thread.started", "thread_id"},
	{Gemini, "init", "session_id"},
	{Opencode, "step_start", "sessionID"},
	{Opencode, "error", "sessionID"},
	{Pi, "session", "cwd"},
}

// openedBy returns the format whose stream begins with the line, or Plain.
func openedBy(line string) Format {
	if !strings.HasPrefix(line, "{") {
		return Plain
	}
	event := gjson.Parse(line)
	for _, o := range openings {
		if event.Get("type").Str == o.kind && event.Get(o.field).Exists() {
			return o.format
		}
	}
	return Plain
}
