package host

import (
	"context"
	"errors"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/gates"
	"github.com/ralph/ralph/internal/engine/runner"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workcopy"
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

func (h *Host) openWorktree(work eventloop.OpenWorktree) runner.Task {
	newMaker := h.makerFor(work.From, work.Job)
	earlier, closer := h.heirloom(work.Scope)
	return func(ctx context.Context) runner.RecordFunc {
		var f eventloop.Finished
		maker, err := newMaker()
		if err == nil && closer != nil && h.inherit(maker.From, earlier, work) {
			f.Events = []eventloop.Event{*closer}
		} else if err == nil {
			_, err = maker.Open(ctx, h.run.ItemFolder(work.Worktree), h.run.ItemBranch(work.Worktree), work.Copy)
		}
		return func() (journal.Record, error) {
			switch {
			case err != nil && ctx.Err() != nil:
				return newRecord(eventloop.Finished{Interrupted: true}), nil
			case err != nil:
				return newRecord(eventloop.Finished{Failure: "its worktree could not be made: " + err.Error()}), nil
			}
			record := newRecord(f)
			if len(f.Events) > 0 {
				record.Notices = []string{"item " + work.Item + " was done, and only its merge failed, so that work is merged again"}
			}
			return record, h.resnapshot(work.Worktree, &record)
		}
	}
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

// errGates ends a merge whose gates failed or were interrupted.
var errGates = errors.New("the gates did not pass")

func (h *Host) mergeWorktree(work eventloop.MergeWorktree) runner.Task {
	newMaker, site := h.makerFor(work.Into, work.Job), h.gateSite(work.Job)
	return func(ctx context.Context) runner.RecordFunc {
		record, merged, fault := h.merge(ctx, newMaker, site, work)
		return func() (journal.Record, error) {
			err := h.resnapshot(work.Into, &record)
			if record.Tree != nil && len(merged) > 0 {
				record.Tree.Changed = map[string][]string{outerScope(work.Scope): merged}
			}
			return record, errors.Join(fault, err)
		}
	}
}

func (h *Host) merge(ctx context.Context, newMaker func() (workcopy.Maker, error), site gates.Site, work eventloop.MergeWorktree) (record journal.Record, paths []string, fault error) {
	record = newRecord(eventloop.Finished{})
	var check func(dir string) error
	if len(work.Gates) > 0 {
		check = func(dir string) error {
			site.Dir = dir
			if record, fault = runGates(ctx, site, work.Gates); record.Finished.Interrupted || record.Finished.Failure != "" {
				return errGates
			}
			return nil
		}
	}
	var merged git.Merged
	maker, err := newMaker()
	if err == nil {
		merged, err = maker.Merge(ctx, h.run.ItemBranch(work.Worktree), check, work.Shared...)
	}
	switch f := record.Finished; {
	case err != nil && ctx.Err() != nil:
		f.Interrupted, f.Failure = true, ""
	case errors.Is(err, errGates) && !f.Interrupted:
		f.Failure = "it is not merged, and stays on the branch " + h.run.ItemBranch(work.Worktree) + ", because " + f.Failure
	case err != nil && !f.Interrupted:
		f.Failure = err.Error()
	}
	return record, merged.Paths, fault
}
