package host

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/copycheck"
	"github.com/ralph/ralph/internal/engine/runner"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workcopy"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/git"
)

// makerFor returns what makes copies of a tree, for a job. Call that from a Task.
func (h *Host) makerFor(worktree string, job eventloop.Job) func() (workcopy.Maker, error) {
	m := workcopy.Maker{From: h.workspace.Repo, Settings: h.workflow().Worktree, RecordDir: h.workspace.ProcessDir()}
	return func() (_ workcopy.Maker, err error) {
		if m.From == nil {
			return m, errors.New("`isolate` needs a git repository; run `git init` and make a first commit")
		}
		if m.Environ = h.env.Variables(job, h.dir(worktree)); worktree != "" {
			m.From, err = git.Open(h.dir(worktree))
		}
		return m, err
	}
}

// requireWorktreeOf keeps a job out of a worktree whose folder was deleted.
func (h *Host) requireWorktreeOf(work eventloop.Work) error {
	switch work.(type) {
	case eventloop.OpenWorktree, eventloop.MergeWorktree:
		// These need only the branch.
		return nil
	}
	return h.requireWorktree(work.Info().Worktree)
}

func (h *Host) requireWorktree(name string) error {
	if name == "" || git.LinkedDir(h.worktreeDir(name)) != "" {
		return nil
	}
	return fmt.Errorf("the worktree of %s is gone; `ralph rewind %d%s` brings it back as it was after that iteration",
		h.run.ItemBranch(name), h.iteration, workspace.Selector(h.run.ID))
}

func (h *Host) openWorktree(work eventloop.OpenWorktree) runner.Task {
	first := h.copyCheck == nil
	newMaker, check := h.makerFor(work.From, work.Job), h.checkOfCopies(work)
	earlier, closer := h.heirloom(work.Scope)
	return func(ctx context.Context) runner.RecordFunc {
		var f eventloop.Finished
		maker, err := newMaker()
		if err == nil {
			if fault := check(ctx, maker); fault != nil && ctx.Err() == nil {
				return func() (journal.Record, error) { return newRecord(eventloop.Finished{Interrupted: true}), fault }
			}
			if closer != nil && h.inherit(maker.From, earlier, work) {
				f.Events = []eventloop.Event{*closer}
			} else if ctx.Err() == nil {
				_, err = maker.Open(ctx, h.run.ItemFolder(work.Worktree), h.run.ItemBranch(work.Worktree), work.Copy)
			}
		}
		if f.Interrupted = ctx.Err() != nil; err != nil && !f.Interrupted {
			f.Failure = "its worktree could not be made: " + err.Error()
		}
		return func() (journal.Record, error) {
			record, err := h.reportOpening(work, f)
			if first && err == nil {
				err = h.absorbCheck(&record)
			}
			return record, err
		}
	}
}

func (h *Host) reportOpening(work eventloop.OpenWorktree, f eventloop.Finished) (journal.Record, error) {
	record := newRecord(f)
	if f.Interrupted || f.Failure != "" {
		return record, nil
	}
	if len(f.Events) > 0 {
		record.Notices = []string{"item " + work.Item + " was done, and only its merge failed, so that work is merged again"}
	}
	return record, h.standAndResnapshot(&record, work.Job, work.Worktree)
}

// checkOfCopies returns the check that a copy can work, which is made once in a session.
func (h *Host) checkOfCopies(work eventloop.OpenWorktree) func(context.Context, workcopy.Maker) error {
	if h.copyCheck != nil {
		return h.copyCheck
	}
	trial := copycheck.Trial{Globs: work.Copy, Gates: h.workflow().Backpressure.Gates, Env: h.env, Job: work.Job, Busy: len(h.tree(work.From).jobs) > 0}
	var once sync.Once
	var err error
	h.copyCheck = func(ctx context.Context, maker workcopy.Maker) error {
		once.Do(func() {
			trial.Maker = maker
			if err = trial.Run(ctx); err != nil {
				err = fmt.Errorf("%w\nA run keeps the settings that it began with; `ralph run --continue -c ralph.yml` reads them again", err)
			}
		})
		return err
	}
	return h.copyCheck
}

// inherit gives a scope the worktree of an earlier one, if its work can be merged now.
func (h *Host) inherit(into *git.Repo, earlier string, work eventloop.OpenWorktree) bool {
	branch := h.run.ItemBranch(work.Worktree)
	tree, found := into.WorktreeOn(h.run.ItemBranch(earlier))
	if !found {
		// This job may have been killed just after the renaming.
		tree, found = into.WorktreeOn(branch)
	}
	return found && into.Mergeable(tree.Path, work.Shared...) && into.RenameWorktreeBranch(tree.Path, branch) == nil
}
