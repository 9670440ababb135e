package temporal

import (
	"log/slog"
	"path/filepath"
	"testing"

	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"

	"github.com/ralph/ralph/internal/dev/testkit"
)

// The histories are a real server's, and are never regenerated. If one does not replay, the
// change would strand the entries that are running when their workers are upgraded.
func TestStoredHistoriesReplay(t *testing.T) {
	t.Parallel()
	histories := testkit.Must(filepath.Glob("testdata/*.json"))
	if len(histories) == 0 {
		t.Fatal("testdata holds no history")
	}
	for _, file := range histories {
		replayer := testkit.Must(worker.NewWorkflowReplayerWithOptions(worker.WorkflowReplayerOptions{DisableDeadlockDetection: true}))
		registerWorkflows(replayer)
		if err := replayer.ReplayWorkflowHistoryFromJSONFile(log.NewStructuredLogger(slog.New(slog.DiscardHandler)), file); err != nil {
			t.Errorf("%s: %v", file, err)
		}
	}
}
