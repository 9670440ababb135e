package history

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/store/workspace"
)

func TestTheToolCallIsFoundAtTheEndOfAHugeLog(t *testing.T) {
	const call = `
{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","name":"Bash","input":{"command":"make \u001b[2Jall"}}]}}
{"type":"user","message":{"content":[{"type":"tool_res`
	run := &Run{Run: workspace.Run{Dir: t.TempDir()}}
	path, now := run.OutputFile(1, stream.Claude), time.Now().Truncate(time.Second)
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	log, err := os.Create(path)
	check(err)
	// The gigabytes before it are a hole, which takes no room.
	_, err = log.WriteAt([]byte(call), 4<<30)
	check(err)
	check(log.Close())
	check(os.Chtimes(path, now, now.Add(-time.Minute)))

	got := run.active(&Job{Job: eventloop.Job{ID: 1}, Began: now.Add(-time.Hour)}, now)
	if got.ToolCall != "Bash: make all" || got.Silent != 60 || got.Elapsed != 3600 {
		t.Errorf("got %+v", got)
	}
}
