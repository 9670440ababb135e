package mcp

import (
	"slices"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
)

// takePrompt reads and checks arguments of that many bytes.
func takePrompt(tools []tool, size int) error {
	const head, tail = `{"prompt": "`, `"}`
	start := tools[slices.IndexFunc(tools, func(t tool) bool { return t.Name == "run_start" })]
	args, err := start.read([]byte(head + strings.Repeat("a", size-len(head+tail)) + tail))
	if err != nil {
		return err
	}
	return start.check(args)
}

func TestArgumentsHaveALimit(t *testing.T) {
	testkit.StatesLimit(t, "The arguments of an MCP call", "%d KiB", maxArguments>>10)
	tools := new(server).tools()
	testkit.Check(t, takePrompt(tools, maxArguments))
	wantError(t, takePrompt(tools, maxArguments+1), "over 100 KiB; put a long text in a file")
}

func BenchmarkArgumentsGrowth(b *testing.B) {
	tools := new(server).tools()
	testkit.Growth(b, 10_000, func(b *testing.B, size int) func() {
		return func() { testkit.Check(b, takePrompt(tools, size)) }
	})
}
