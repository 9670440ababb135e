package host

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/stand"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/git"
)

// checkStand holds a tree to the run's branch, and notes in the record where it now stands.
func (h *Host) checkStand(name string, mover stand.Mover, shared bool, record *journal.Record) (stand.Finding, error) {
	t := h.tree(name)
	repo, err := h.repoAt(t)
	if repo == nil {
		return stand.Finding{}, err
	}
	check := stand.Check{Repo: repo, Mover: mover, Shared: shared, Lenient: stand.Lenient(h.workflow())}
	if name == "" && h.workspace.Parallel == nil {
		check.Resume = "ralph run --continue" + workspace.Selector(h.run.ID)
		check.Leeway = h.leeway
	}
	h.recallStand(t, repo)
	found, err := t.keeper.Check(check)
	record.Notices = append(record.Notices, found.Notices...)
	if found.Stand != nil {
		record.Stand, found.Stand.Worktree = found.Stand, name
	}
	return found, err
}

// repoAt returns nil outside git.
func (h *Host) repoAt(t *tree) (*git.Repo, error) {
	switch found, err := h.inGit(); {
	case !found || err != nil:
		return nil, err
	case t.name == "":
		return h.workspace.Repo, nil
	case t.repo != nil:
		return t.repo, nil
	}
	return git.Open(h.dir(t.name))
}

// recallStand serves a journal that has no stand, from its last snapshot.
func (h *Host) recallStand(t *tree, repo *git.Repo) {
	if t.keeper.At != nil || t.commit == "" || t.name != "" {
		return
	}
	last, err := repo.LoadSnapshot(t.commit)
	if err != nil {
		return
	}
	at := &journal.Stand{Repository: repo.Top, Branch: last.Branch, Commit: last.Head}
	made, _ := repo.Log(last.Head, h.origin.head)
	for _, c := range made {
		at.Made = append(at.Made, c.Hash)
	}
	t.keeper.Observe(at)
}

// standBefore refuses a job in a tree that is astray, or where git could not commit.
func (h *Host) standBefore(work eventloop.Work) error {
	name, others := treeOf(work), 0
	if err := h.astray; err != nil {
		h.astray = nil
		return err
	}
	repo, err := h.repoAt(h.tree(name))
	if repo == nil {
		return err
	}
	for _, job := range h.player.Loop.Status().Running {
		if job.ID != work.Info().ID && job.Worktree == name {
			others++
		}
	}
	if _, err := h.checkStand(name, stand.Nobody, others > 0, &journal.Record{}); err != nil || others > 0 {
		return err
	}
	if _, turn := work.(eventloop.StartTurn); turn && name == "" {
		err = h.grantLeeway(repo)
	}
	return cmp.Or(err, repo.Locked())
}

// grantLeeway leaves the branch to the agents, unless the user or the workflow has chosen it.
func (h *Host) grantLeeway(repo *git.Repo) error {
	if h.leeway != nil || h.player.Setup.Flags.OneBranch || stand.Branches(h.workflow()) {
		return nil
	}
	existing, err := repo.Branches()
	if err == nil {
		h.leeway = stand.NewLeeway(existing, h.player.Loop.Run().Prompt, h.workflow())
	}
	return err
}

// standAfter is the check that ends a job. It comes before the job's snapshot,
// which must not take another branch's files for the job's work.
func (h *Host) standAfter(record *journal.Record, job eventloop.Job) error {
	mover, branching := stand.Nobody, false
	name := job.Worktree
	switch w := h.player.Running(job.ID).Work.(type) {
	case eventloop.StartTurn:
		mover = stand.Agent
	case eventloop.RunCommand:
		mover, branching = stand.MoverOf(w), stand.IsBranching(w)
	case eventloop.MergeWorktree:
		name = w.Into
	}
	jobs := h.tree(name).jobs
	found, err := h.checkStand(name, mover, len(jobs) > 1 || len(jobs) == 1 && jobs[job.ID] == nil, record)
	if len(found.Dropped) > 0 {
		addFailure(record.Finished, fmt.Sprintf("%s took %s off the branch, and ralph has put that back; to undo a commit, use `git revert`",
			job.Hat, git.NameCommits(found.Dropped)))
	}
	if branching && err == nil {
		h.warnOfDefault(record)
	}
	return err
}

// standAndResnapshot ends a job that is no turn or command, in the tree of that name.
func (h *Host) standAndResnapshot(record *journal.Record, job eventloop.Job, name string) error {
	err := h.standAfter(record, job)
	// Another branch's files must not become the run's last snapshot.
	if repo, _ := h.repoAt(h.tree(name)); err != nil && (repo == nil || !h.tree(name).keeper.Here(repo)) {
		return err
	}
	return errors.Join(err, h.resnapshot(name, record))
}

// standIdle looks at the checkout while nothing runs, and reports whether it is
// the run's to survey. Until work is about to begin, a person may have it.
func (h *Host) standIdle(record *journal.Record) (ours bool) {
	status, t := h.player.Loop.Status(), h.tree("")
	if record.Stand != nil {
		return true
	}
	if starting := len(status.Running) > 0 && !status.Paused && record.Finished == nil; !starting && record.Started == nil {
		return h.workspace.Repo == nil || t.keeper.Here(h.workspace.Repo)
	}
	mover := stand.Person
	if record.Hook != nil {
		mover = stand.Script
	}
	_, h.astray = h.checkStand("", mover, false, record)
	if record.Started != nil && !stand.Branches(h.workflow()) {
		h.warnOfDefault(record)
	}
	return h.astray == nil
}

func (h *Host) warnOfDefault(record *journal.Record) {
	if repo := h.workspace.Repo; repo != nil && stand.Commits(h.workflow()) {
		if at, _ := repo.Position(); repo.IsDefault(at.Branch) {
			record.Notices = append(record.Notices, "this run will commit on "+at.Branch+", the default branch; `--branch NAME` gives it another")
		}
	}
}

// Resume readies the checkout for a run that is to go on, before anything is
// journalled. With a branch, the run moves there. An error leaves the run as it was.
func (h *Host) Resume(opening *journal.Record, branch string) error {
	repo, t := h.workspace.Repo, h.tree("")
	if repo == nil {
		return nil
	}
	if err := cmp.Or(repo.Borrowed(), repo.Locked()); err != nil {
		return err
	}
	if h.recallStand(t, repo); branch == "" || t.keeper.At != nil && t.keeper.At.Branch == branch {
		_, err := h.checkStand("", h.moverSinceLastSession(), false, opening)
		return err
	}
	return h.moveTo(branch, opening)
}

// moverSinceLastSession allows for a command that was killed as it changed branch,
// unless the last change came when that command was gone.
func (h *Host) moverSinceLastSession() stand.Mover {
	if gone := h.aftermath.Gone; !gone.IsZero() && h.workspace.Repo.SwitchedAfter(gone) {
		return stand.Person
	}
	for _, job := range h.player.Loop.Status().Running {
		if c, ok := h.player.Running(job.ID).Work.(eventloop.RunCommand); ok && job.Worktree == "" && stand.MoverOf(c) == stand.Workflow {
			return stand.Script
		}
	}
	return stand.Person
}

// moveTo makes another branch the run's, if that has the run's commits.
func (h *Host) moveTo(branch string, opening *journal.Record) error {
	repo, t := h.workspace.Repo, h.tree("")
	leave, err := repo.EnterBranch(branch)
	if err != nil {
		return err
	}
	if t.keeper.At != nil {
		moved := *t.keeper.At
		moved.Branch, moved.Made = branch, nil
		t.keeper.Observe(&moved)
		opening.Stand = &moved
	}
	if _, err = h.checkStand("", stand.Person, true, opening); err != nil {
		return errors.Join(err, leave())
	}
	return nil
}
