package host

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"sync"
	"time"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/runner"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
)

// ArchiveScratchpads sets aside what the last run left in the scratchpads that a
// new one will use. One that the user has edited since stays where it is.
func ArchiveScratchpads(ws *workspace.Workspace, w *hats.Workflow, last workspace.Run) (notices []string, err error) {
	left := sync.OnceValue(func() remains { return remainsOf(last) })
	for i, name := range scratchpads(w) {
		content, err := os.ReadFile(ws.Path(name))
		if err != nil {
			continue
		}
		if !left().wrote(name, ws.Path(name), content) {
			notices = append(notices, name+" was edited since the last run, so this run starts from it")
			continue
		}
		archive := path.Join(workspace.AgentDir, "archive", fmt.Sprintf("%s-%d-%s", last.ID, i+1, filepath.Base(name)))
		if err := files.Replace(ws.Path(archive), content, 0o644); err != nil {
			return nil, err
		}
		if err := os.Remove(ws.Path(name)); err != nil && !errors.Is(err, os.ErrNotExist) {
			return nil, err
		}
		notices = append(notices, "the last run's scratchpad is archived as "+archive)
	}
	return notices, nil
}

// remains is what a run last wrote in its scratchpads, so that a later edit by
// the user can be told from it.
type remains struct {
	hashes map[string]string
	// killedBy is the latest time at which the run can have died, if it died in a
	// job. The journal never saw what that job wrote.
	killedBy time.Time
}

// remainsOf reads a run's journal, as far as it can if that is damaged.
func remainsOf(run workspace.Run) remains {
	r := remains{hashes: map[string]string{}}
	var player journal.Player
	_, _ = player.Replay(run.Journal(), func(step journal.Step) { maps.Copy(r.hashes, step.Notes) })
	if player.Loop != nil && len(player.Loop.Status().Running) > 0 {
		r.killedBy = player.At.Add(runner.Heartbeat)
	}
	return r
}

func (r remains) wrote(name, path string, content []byte) bool {
	info, err := os.Stat(path)
	return hashOf(content) == r.hashes[name] || err == nil && info.ModTime().Before(r.killedBy)
}
