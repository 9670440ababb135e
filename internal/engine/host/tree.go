package host

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/stand"
	"github.com/ralph/ralph/internal/engine/terms"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/phrase"
)

// A tree is one working tree: the user's checkout, or an item's worktree.
type tree struct {
	name string
	// commit and head are those of the last snapshot in the journal.
	commit, head string
	keeper       stand.Keeper
	// theirs lists the user's uncommitted paths, and own is the snapshot in which
	// they last left them. Those in putBack have been wiped once.
	theirs   []string
	own      string
	putBack  map[string]bool
	ownLines git.OwnLines
	// cutoff is set while a killed job is being recovered.
	cutoff *git.Cutoff
	// large holds the large files that the user has been told of.
	large map[string]bool
	// jobs are the turns and commands that are working in the tree.
	jobs map[int]*occupant
	// begun counts all that ever were.
	begun int
	// terms is nil unless an agent is among them.
	terms *heldTerms
	// lastTerms spares reading the unchanged ones at every turn.
	lastTerms []terms.File
	// committed holds, by file, the breaches that HEAD has yet to lose.
	committed map[string]committedBreach

	repo        *git.Repo
	snapshotter *git.Snapshotter
	protect     []string
	last        git.Snapshot
	// listing stands in for snapshots outside git.
	listing uint64
}

type occupant struct {
	eventloop.Job
	agent   bool
	writes  []string
	changed []string
}

func (h *Host) tree(name string) *tree {
	if h.trees[name] == nil {
		h.trees[name] = &tree{
			name: name, jobs: map[int]*occupant{}, putBack: map[string]bool{}, large: map[string]bool{}, committed: map[string]committedBreach{},
		}
	}
	return h.trees[name]
}

func (t *tree) enter(job eventloop.Job, writes []string) {
	t.jobs[job.ID] = &occupant{Job: job, writes: writes}
	t.begun++
}

func (t *tree) close() {
	if t.snapshotter != nil {
		t.snapshotter.Close()
		t.snapshotter = nil
	}
}

// worktreeDir returns the top of an item's worktree.
func (h *Host) worktreeDir(name string) string {
	return h.workspace.ItemWorktree(h.run, name)
}

// dir returns the folder that jobs in a tree work in.
func (h *Host) dir(worktree string) string {
	if worktree == "" || h.workspace.Repo == nil {
		return h.workspace.Root
	}
	return filepath.Join(h.worktreeDir(worktree), h.workspace.Repo.Prefix)
}

// inGit also notices a repository that a hat has just made.
func (h *Host) inGit() (bool, error) {
	w := h.workspace
	if w.Repo != nil {
		return true, nil
	}
	if _, err := os.Lstat(w.Path(".git")); err != nil {
		return false, nil
	}
	w.Repo, _ = git.Open(w.Root)
	if w.Repo == nil {
		return false, nil
	}
	return true, w.HideRuntimeFiles()
}

// snapshot records the tree as it is now, and returns it as it was before.
func (h *Host) snapshot(t *tree, record *journal.Record) (before git.Snapshot, err error) {
	return h.snapshotBy(t, record, func() (err error) {
		if t.cutoff != nil {
			return h.snapshotAsLeft(t, record)
		}
		t.last, err = t.snapshotter.Take()
		return err
	})
}

func (h *Host) snapshotBy(t *tree, record *journal.Record, take func() error) (before git.Snapshot, err error) {
	if err = h.watch(t); err == nil {
		before = t.last
		err = take()
	}
	if err != nil {
		t.close()
		return before, fmt.Errorf("cannot take a snapshot of %s: %w", h.dir(t.name), err)
	}
	record.Tree = &journal.Tree{Worktree: t.name, Commit: t.last.Commit, Head: t.last.Head}
	t.nameLarge(record)
	return before, nil
}

func (t *tree) nameLarge(record *journal.Record) {
	fresh := slices.DeleteFunc(slices.Clone(t.last.Large), func(path string) bool { return t.large[path] })
	for _, path := range fresh {
		t.large[path] = true
	}
	if len(fresh) > 0 {
		record.Notices = append(record.Notices, fmt.Sprintf(
			"too large for snapshots (over %d MiB), so an agent's versions cannot be brought back: %s; ignore or commit such files",
			git.LargeFile>>20, phrase.Paths(fresh)))
	}
}

// watch prepares a tree for snapshots, going on from the last one in the journal.
func (h *Host) watch(t *tree) (err error) {
	protect := h.workflow().Backpressure.Protect
	if t.snapshotter != nil && slices.Equal(protect, t.protect) {
		return nil
	}
	t.close()
	t.repo, t.protect = h.workspace.Repo, protect
	if t.name != "" {
		if err := h.requireWorktree(t.name); err != nil {
			return err
		}
		if t.repo, err = git.Open(h.dir(t.name)); err != nil {
			return err
		}
	}
	// If the user has pruned the run's refs, the snapshots start afresh.
	if !t.hasSnapshot() {
		t.last = git.Snapshot{}
	} else if t.last, err = t.repo.LoadSnapshot(t.commit); err != nil {
		return err
	}
	ref := h.run.Refs() + "/snapshots"
	if t.name != "" {
		ref += "-" + path.Base(t.name)
	}
	t.snapshotter, err = t.repo.NewSnapshotter(git.SnapshotOptions{Ref: ref, Previous: t.last.Commit, Protect: protect, Vault: h.run.Vault()})
	return err
}

func (t *tree) hasSnapshot() bool {
	if t.commit == "" {
		return false
	}
	found, err := t.repo.Resolve(t.commit)
	return found != "" || err != nil
}

// resnapshot keeps what gates or a merge did from being blamed on the next turn.
func (h *Host) resnapshot(name string, record *journal.Record) error {
	t := h.tree(name)
	switch {
	case len(t.jobs) > 0:
		// A snapshot now would hide what those jobs have done so far.
		return nil
	case h.workspace.Repo == nil:
		t.listing = listing(h.workspace.Root)
		return nil
	}
	_, err := h.snapshot(t, record)
	return err
}
