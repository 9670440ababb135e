package host

import (
	"fmt"
	"slices"

	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/phrase"
)

// surveyTree records whatever changed while no job was running as the user's own work.
func (h *Host) surveyTree(record *journal.Record) error {
	t := h.tree("")
	if found, err := h.inGit(); !found || err != nil {
		t.listing = listing(h.workspace.Root)
		return err
	}
	before, err := h.snapshotBy(t, record, func() (err error) {
		t.last, err = t.snapshotter.TakeTheirs()
		return err
	})
	if err != nil || t.last.Commit == before.Commit {
		return err
	}
	err = h.recordTheirs(t, record.Tree, func(path string) bool {
		return t.commit == "" || has(t.theirs, path) || has(t.last.Changed, path)
	})
	if before.Commit != "" {
		nameTheirs(t, record)
	}
	return err
}

// recordTheirs notes which of the uncommitted paths are the user's, and saves what they have staged.
func (h *Host) recordTheirs(t *tree, snapshot *journal.Tree, isTheirs func(path string) bool) error {
	uncommitted, err := t.repo.Uncommitted()
	if err != nil {
		return err
	}
	snapshot.Theirs = slices.DeleteFunc(append([]string{}, uncommitted...), func(path string) bool { return !isTheirs(path) })
	if len(snapshot.Theirs) == 0 {
		return nil
	}
	return t.repo.KeepStaged(h.stagedRef(), t.last.Head)
}

func has(sorted []string, path string) bool {
	_, found := slices.BinarySearch(sorted, path)
	return found
}

func nameTheirs(t *tree, record *journal.Record) {
	fresh := slices.DeleteFunc(slices.Clone(record.Tree.Theirs), func(path string) bool { return has(t.theirs, path) })
	if fresh, _ = splitOwnOutput(t.repo.Top, fresh); len(fresh) > 0 {
		record.Notices = append(record.Notices, "changed while no agent ran, so yours, and neither committed nor set aside: "+phrase.Paths(fresh))
	}
}

func (t *tree) holdsTheirs(paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return has(t.theirs, path) })
}

func (h *Host) stagedRef() string { return h.run.Refs() + "/snapshots-staged" }

// keepTheirs saves the user's work as they last left it. The ref is not among
// the run's, so that it outlives them.
func (h *Host) keepTheirs(t *tree, gone []string) (ref string, err error) {
	own, err := t.repo.LoadSnapshot(t.own)
	if err != nil {
		return "", err
	}
	ref = "refs/ralph/yours/" + git.ShortHash(t.own)
	return ref, t.repo.KeepOwn(own, gone, ref, h.stagedRef())
}

// loss finds what the changes up to the last snapshot destroyed of the user's work.
func (t *tree) loss(before git.Snapshot, amended ...string) (own git.Snapshot, _ git.Loss, err error) {
	if len(t.theirs) == 0 || !t.last.Touches(t.theirs) || t.ownLines.Intact(t.repo, t.own, t.last, t.theirs) {
		return own, git.Loss{}, nil
	}
	if found, err := t.repo.Resolve(t.own); found == "" {
		return own, git.Loss{}, err
	}
	if own, err = t.repo.LoadSnapshot(t.own); err != nil {
		return own, git.Loss{}, err
	}
	loss, err := t.repo.Lost(own, before, t.last, except(t.theirs, amended))
	return own, loss, err
}

// rescue saves and names the user's work that a job has destroyed, and returns
// the paths that it put back. That is done once for a path, and only after an
// agent: the second time, or by the workflow's own command, it is meant.
func (h *Host) rescue(t *tree, record *journal.Record, job *occupant, before git.Snapshot, amended []string) (back []string, err error) {
	own, loss, err := t.loss(before, amended...)
	if err != nil || len(loss.Paths()) == 0 {
		return nil, err
	}
	if job.agent && len(t.jobs) == 1 {
		back = slices.DeleteFunc(slices.Clone(loss.Wiped), func(path string) bool { return t.putBack[path] })
	}
	ref, err := h.keepTheirs(t, except(loss.Paths(), back))
	if err != nil {
		return nil, err
	}
	restored, err := t.repo.PutBack(own, loss, back)
	if err != nil {
		return nil, fmt.Errorf("%s wiped your uncommitted work, which is on %s: %w", job.Hat, ref, err)
	}
	back = except(back, restored.Left)
	record.Notices = append(record.Notices, describeLoss(job.Hat, ref, back, except(loss.Paths(), back, restored.Left), restored.Left)...)
	if len(back) > 0 {
		_, err = h.snapshot(t, record)
		record.Tree.PutBack = back
	}
	return back, err
}

func except(paths []string, others ...[]string) []string {
	out := slices.Sorted(slices.Values(slices.Concat(others...)))
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return has(out, path) })
}

func describeLoss(hat, ref string, back, gone, uncopied []string) (notices []string) {
	if len(back) > 0 {
		notices = append(notices, fmt.Sprintf("%s wiped your uncommitted work in %s; it is put back, and kept on %s", hat, phrase.Paths(back), ref))
	}
	if len(gone) > 0 {
		notices = append(notices, fmt.Sprintf("%s removed or overwrote your uncommitted work in %s; `git restore --source %s FILE` brings it back",
			hat, phrase.Paths(gone), ref))
	}
	if len(uncopied) > 0 {
		notices = append(notices, fmt.Sprintf("%s wiped %s, of which no copy was kept: too large, or unreadable", hat, phrase.Paths(uncopied)))
	}
	return notices
}

// HoldsLostWork reports whether a killed run's snapshots have work of the user's
// that its last turn may have destroyed. A resume would have saved it.
func HoldsLostWork(w *workspace.Workspace, run workspace.Run) bool {
	var player journal.Player
	h := New(w, run, &player, nil)
	_, err := player.Replay(run.Journal(), h.Observe)
	t := h.tree("")
	if t.repo = w.Repo; err != nil || len(t.jobs) == 0 || len(t.theirs) == 0 {
		return false
	}
	before, err := t.repo.LoadSnapshot(t.commit)
	if err != nil {
		return false
	}
	if t.last, err = t.repo.Capture(t.commit); err != nil {
		return true
	}
	_, loss, err := t.loss(before)
	return err != nil || len(loss.Paths()) > 0
}
