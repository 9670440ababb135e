package ops

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/ralph/ralph/internal/engine/host"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workcopy"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/report"
)

// A candidate is a run, and what stands in the way of removing it.
type candidate struct {
	workspace.Run
	live bool
	// queued reports that an entry of the queue has it.
	queued bool
	// wanted says why it is kept unless all runs are to go, or is "".
	wanted KeepReason
	unique []string

	workspace *workspace.Workspace
	// latest is set for the run that left the scratchpad, unless a live one is using that.
	latest *history.Run
}

// survey lists a checkout's runs, newest first, and then those of the parallel
// worktrees that are merged or discarded. Live is the id of the run that holds
// the checkout's lock, or "" if the caller does.
func survey(w *workspace.Workspace, live string) (all []candidate, err error) {
	resumable := false
	for i, run := range w.Runs() {
		c := candidate{Run: run, live: run.ID == live, workspace: w}
		if home, err := w.Of(run); err == nil {
			c.workspace = home
		}
		if !resumable {
			resumable = c.judge(i == 0)
		}
		if live != "" {
			c.latest = nil
		}
		all = append(all, c)
	}
	q, err := stored.Of(w).Read()
	if err != nil {
		return nil, err
	}
	for _, other := range w.Parallels() {
		for _, run := range other.Runs() {
			if isGone(other) {
				all = append(all, candidate{Run: run, workspace: other, queued: q.Entry(other.RunName()) != nil})
			}
		}
	}
	for i := range all {
		err = errors.Join(err, all[i].findUnique())
	}
	return all, err
}

// judge reports whether the run can be resumed. One that cannot be read cannot.
func (c *candidate) judge(newest bool) (resumable bool) {
	past, err := history.Load(c.workspace, c.Run, nil)
	if resumable = err == nil && !isOver(past.Loop); resumable {
		c.wanted = KeptResumable
	}
	if newest {
		c.wanted = KeptLatest
	}
	if newest && err == nil {
		c.latest = past
	}
	return resumable
}

func (c *candidate) findUnique() error {
	repo := c.workspace.Repo
	if repo == nil {
		return nil
	}
	refs, err := repo.Refs(c.Refs())
	for _, ref := range refs {
		// What is left in a worktree after its merge is litter.
		if name := strings.TrimPrefix(ref.Name, c.Refs()+"/"); !strings.HasPrefix(name, "snapshots") && !strings.HasPrefix(name, "left-in-") {
			c.unique = append(c.unique, ref.Name)
		}
	}
	if !c.live && host.HoldsLostWork(c.workspace, c.Run) {
		c.unique = append(c.unique, c.Refs()+"/snapshots")
	}
	worktrees, listErr := c.workspace.ItemWorktrees(c.Run)
	for _, w := range worktrees {
		c.unique = append(c.unique, w.Branch)
	}
	return errors.Join(err, listErr)
}

// remove deletes the run, unique work and all. The journal goes last, so that after
// a crash the run is still there to be removed.
func (c *candidate) remove() error {
	w := c.workspace
	if c.latest != nil {
		// With no journal to ask, the next run would take the scratchpad for the user's.
		if _, err := host.ArchiveScratchpads(w, c.latest.Loop.Workflow(), c.Run); err != nil {
			return err
		}
	}
	if err := c.removeFromGit(); err != nil {
		return err
	}
	markdown, html := report.Files(w, c.Run)
	files := []string{w.Path(c.EventsFile()), w.Path(c.ItemNotes()), markdown, html}
	entries, err := os.ReadDir(c.Dir)
	for _, entry := range entries {
		if file := filepath.Join(c.Dir, entry.Name()); file != c.Journal() {
			files = append(files, file)
		}
	}
	for _, file := range append(files, c.markers()...) {
		err = errors.Join(err, os.RemoveAll(file))
	}
	if err != nil {
		return err
	}
	return os.RemoveAll(c.Dir)
}

// markers returns the files that tell scripts of the current run, if it is this one.
func (c *candidate) markers() []string {
	id, events := c.workspace.Path(workspace.LoopIDMarker), c.workspace.Path(workspace.EventsMarker)
	if current, _ := os.ReadFile(id); string(current) != c.ID {
		return nil
	}
	return []string{events, id}
}

func (c *candidate) removeFromGit() error {
	repo := c.workspace.Repo
	if repo == nil {
		return nil
	}
	worktrees, err := c.workspace.ItemWorktrees(c.Run)
	if err != nil {
		return err
	}
	for _, w := range worktrees {
		if _, err := workcopy.Remove(repo, w.Branch, git.RemoveOptions{Force: true, Ref: c.Refs() + "/removed"}); err != nil {
			return err
		}
	}
	return repo.DeleteRefs(c.Refs())
}
