package backend

import (
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/agent/stream"
)

// askCopilotForUsage has copilot write its tokens to a file, since its stream
// has none. Behind a wrapper that file may be out of its reach.
func askCopilotForUsage(in *invocation, r Request) error {
	if len(r.Wrapper) > 0 || !in.genuine {
		return nil
	}
	dir, err := in.scratchDir(r)
	file := filepath.Join(dir, "usage.json")
	in.argv = append(in.argv, "--usage-output-file", file)
	in.lateUsage = func() stream.Usage { return copilotUsage(file) }
	return err
}

// copilotUsage is zero for a copilot that died before writing the file.
func copilotUsage(file string) (total stream.Usage) {
	report, _ := os.ReadFile(file)
	for _, model := range gjson.GetBytes(report, "modelMetrics").Map() {
		cached := model.Get("usage.cacheReadTokens").Int()
		total = total.Plus(stream.Usage{
			Input: model.Get("usage.inputTokens").Int() - cached, Cached: cached, Output: model.Get("usage.outputTokens").Int(),
		})
	}
	return total
}
