package host

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/phrase"
)

// A lookout sees what changes in the checkout during a turn in a worktree. It
// undoes nothing, since the change may as well be the user's.
type lookout struct {
	turn eventloop.StartTurn
	// parallel says that the whole run is in a worktree.
	parallel bool
	// home is the workspace of the checkout, once the turn has begun.
	home   *workspace.Workspace
	before git.Edits
	// shared says that another agent or command was at work in the checkout too.
	shared bool
	// jobs is how many had begun in the checkout before the turn.
	jobs    int
	changed []string
}

// lookoutFor returns nil for a turn in the checkout itself.
func (h *Host) lookoutFor(turn eventloop.StartTurn) *lookout {
	parallel, t := h.workspace.Parallel != nil, h.tree("")
	if turn.Worktree == "" && !parallel {
		return nil
	}
	return &lookout{turn: turn, parallel: parallel, jobs: t.begun, shared: !parallel && len(t.jobs) > 0}
}

// begin and end are safe to call from a Task. A checkout that cannot be read is not watched.
func (l *lookout) begin(w *workspace.Workspace) {
	if l == nil {
		return
	}
	home, err := w.Checkout()
	if err != nil || home.Repo == nil {
		return
	}
	if l.before, err = home.Repo.Edits(); err == nil {
		l.home, l.shared = home, l.shared || l.parallel && home.Holder() != nil
	}
}

func (l *lookout) end() {
	if l != nil && l.home != nil {
		l.shared = l.shared || l.parallel && l.home.Holder() != nil
		l.changed, _ = l.home.Repo.EditedSince(l.before)
	}
}

// trespasses names the files. Where others were at work in the checkout, it
// names only those whose path there is in the agent's output.
func (h *Host) trespasses(l *lookout, outputLog string) (notices []string) {
	if l == nil || len(l.changed) == 0 {
		return nil
	}
	top := l.home.Repo.Top
	paths, _ := splitOwnOutput(top, l.changed)
	// Every turn is told to keep the checkout's memories, which git may track.
	paths = slices.DeleteFunc(paths, func(path string) bool { return filepath.Join(top, path) == h.workspace.Path(h.workspace.Memories()) })
	if l.shared || !l.parallel && h.tree("").begun != l.jobs {
		output, _ := os.ReadFile(outputLog)
		paths = slices.DeleteFunc(paths, func(path string) bool { return !bytes.Contains(output, []byte(filepath.Join(top, path))) })
	}
	if len(paths) == 0 {
		return nil
	}
	who := l.turn.Hat
	if l.turn.Item != "" {
		who += " (item " + l.turn.Item + ")"
	}
	return []string{fmt.Sprintf("%s changed in the checkout while %s was working in a worktree; unless you did that, an agent did, and no merge will check it",
		phrase.Paths(paths), who)}
}
