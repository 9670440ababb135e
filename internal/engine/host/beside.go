package host

import (
	"path/filepath"
	"slices"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
)

// treeOf names the tree that a job needs to find as the run left it.
func treeOf(work eventloop.Work) string {
	switch w := work.(type) {
	case eventloop.OpenWorktree:
		return w.From
	case eventloop.MergeWorktree:
		return w.Into
	}
	return work.Info().Worktree
}

// surveyBeside ends a job in a worktree. While the run works only in those, the
// checkout is the user's, and its next job must not be taken to have made their edits.
func (h *Host) surveyBeside(record *journal.Record, ending eventloop.Job) error {
	if slices.ContainsFunc(h.workInCheckout(), func(work eventloop.Work) bool { return work.Info().ID != ending.ID }) {
		return nil
	}
	if err := h.snapshotBeside(record); err != nil || record.Checkout == nil {
		return err
	}
	return h.concede(record.Checkout, nil)
}

// absorbCheck keeps what the check of copies wrote in the checkout from being taken for the user's.
func (h *Host) absorbCheck(record *journal.Record) error {
	if slices.ContainsFunc(h.workInCheckout(), func(work eventloop.Work) bool {
		_, opens := work.(eventloop.OpenWorktree)
		return !opens
	}) {
		return nil
	}
	return h.snapshotBeside(record)
}

func (h *Host) workInCheckout() (all []eventloop.Work) {
	for _, job := range h.player.Loop.Status().Running {
		if work := h.player.Running(job.ID).Work; work != nil && treeOf(work) == "" {
			all = append(all, work)
		}
	}
	return all
}

// snapshotBeside sets the record's Checkout, if that has changed and is on the run's branch.
func (h *Host) snapshotBeside(record *journal.Record) error {
	t := h.tree("")
	if t.commit == "" || !t.keeper.Here(h.workspace.Repo) {
		return nil
	}
	var own journal.Record
	if _, err := h.snapshot(t, &own); err != nil || t.last.Commit == t.commit {
		return err
	}
	record.Checkout, record.Notices = own.Tree, append(record.Notices, own.Notices...)
	return nil
}

// concede gives the user what the checkout's newest snapshot found, but for the
// paths that are ours, and the memories, which every turn is told to keep there.
func (h *Host) concede(snapshot *journal.Tree, ours []string) error {
	t := h.tree("")
	edited, _ := splitOwnOutput(t.repo.Top, except(t.last.Changed, ours))
	edited = slices.DeleteFunc(edited, func(path string) bool {
		return filepath.Join(t.repo.Top, path) == h.workspace.Path(h.workspace.Memories())
	})
	if len(edited) == 0 || t.last.Commit == t.commit {
		return nil
	}
	return h.recordTheirs(t, snapshot, func(path string) bool { return has(t.theirs, path) || has(edited, path) })
}
