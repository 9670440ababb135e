package ops

import (
	"path/filepath"

	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
)

// pullFile holds the pull request of a run outside the queue, once that shows the run's work.
func pullFile(run workspace.Run) string { return filepath.Join(run.Dir, "pull.json") }

func keepPull(run workspace.Run, pull *Pull) error {
	return files.ReplaceJSON(pullFile(run), stored.Pull{URL: pull.URL, Draft: pull.Draft})
}

// keptPull is for a completed run that was meant to have one.
func keptPull(run workspace.Run) *stored.Pull {
	var pull stored.Pull
	if files.ReadJSON(pullFile(run), &pull) != nil {
		return &stored.Pull{Trouble: "`ralph run --continue` tries again, or says why"}
	}
	return &pull
}
