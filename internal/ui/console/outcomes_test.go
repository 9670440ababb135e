package console

import (
	"strings"
	"testing"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/workspace"
)

func TestSuggestedCommandsNameAParallelRun(t *testing.T) {
	run := ops.Run{Run: workspace.Run{ID: "calm-otter-20260102-030405"}, Workspace: &workspace.Workspace{State: t.TempDir()}}
	stopped := ops.Receipt{To: ops.ToStoppedRun}
	for _, text := range []string{
		Stopped(run, ops.Stopped{}), Paused(run, false), Paused(run, true), Resumed(run, ops.Resumed{Question: &eventloop.Question{}}),
		Steered(run, stopped), Answered(run, stopped), Retried(run, stopped),
	} {
		if named := strings.Count(text, " --loop-id calm-otter"); named == 0 || named != strings.Count(text, "ralph ") {
			t.Errorf("a command would reach another run: %s", text)
		}
	}
}
