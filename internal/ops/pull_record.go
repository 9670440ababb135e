package ops

import (
	"encoding/json"
	"os"
	"path/filepath"

	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
)

// pullFile holds the pull request of a run outside the queue, once that shows the run's work.
func pullFile(run workspace.Run) string { return filepath.Join(run.Dir, "pull.json") }

func keepPull(run workspace.Run, pull *Pull) error {
	raw, err := json.Marshal(stored.Pull{URL: pull.URL, Draft: pull.Draft})
	if err != nil {
		return err
	}
	return files.Replace(pullFile(run), raw, 0o600)
}

// keptPull is for a completed run that was meant to have one.
func keptPull(run workspace.Run) *stored.Pull {
	var pull stored.Pull
	if raw, err := os.ReadFile(pullFile(run)); err != nil || json.Unmarshal(raw, &pull) != nil {
		return &stored.Pull{Trouble: "`ralph run --continue` tries again, or says why"}
	}
	return &pull
}
