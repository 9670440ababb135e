package host

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/runner"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/sys/git"
)

// repoOf opens a tree's repository. It is safe to call from a Task.
func (h *Host) repoOf(worktree string) (*git.Repo, error) {
	switch {
	case h.workspace.Repo == nil:
		return nil, errors.New("`isolate` needs a git repository; run `git init` and make a first commit")
	case worktree == "":
		return h.workspace.Repo, nil
	}
	return git.Open(h.dir(worktree))
}

func (h *Host) openWorktree(work eventloop.OpenWorktree) runner.Task {
	return func(context.Context) runner.Report {
		from, err := h.repoOf(work.From)
		if err == nil {
			_, err = from.AddWorktree(h.worktreeDir(work.Worktree), h.run.ItemBranch(work.Worktree), work.Copy)
		}
		return func() (journal.Record, error) {
			if err != nil {
				return newRecord(eventloop.Finished{Failure: "its worktree could not be made: " + err.Error()}), nil
			}
			record := newRecord(eventloop.Finished{})
			return record, h.resnapshot(work.Worktree, &record)
		}
	}
}

// errGates ends a merge whose gates failed or were interrupted.
var errGates = errors.New("the gates did not pass")

func (h *Host) mergeWorktree(work eventloop.MergeWorktree) runner.Task {
	return func(ctx context.Context) runner.Report {
		record, merged, fault := h.merge(ctx, work)
		return func() (journal.Record, error) {
			err := h.resnapshot(work.Into, &record)
			if record.Tree != nil && len(merged) > 0 {
				around := work.Scope[:strings.LastIndexByte(work.Scope, '/')]
				record.Tree.Changed = map[string][]string{around: merged}
			}
			return record, errors.Join(fault, err)
		}
	}
}

func (h *Host) merge(ctx context.Context, work eventloop.MergeWorktree) (record journal.Record, paths []string, fault error) {
	record = newRecord(eventloop.Finished{})
	var check func(dir string) error
	if len(work.Gates) > 0 {
		check = func(dir string) error {
			if record, fault = h.runGates(ctx, work.Job, dir, work.Gates); record.Finished.Interrupted || record.Finished.Failure != "" {
				return errGates
			}
			return nil
		}
	}
	var merged git.Merged
	into, err := h.repoOf(work.Into)
	if err == nil {
		merged, err = into.Merge(h.worktreeDir(work.Worktree), check, work.Shared...)
	}
	switch f := record.Finished; {
	case errors.Is(err, errGates) && !f.Interrupted:
		f.Failure = "it is not merged, and stays on the branch " + h.run.ItemBranch(work.Worktree) + ", because " + f.Failure
	case err != nil && !f.Interrupted:
		f.Failure = err.Error()
	}
	return record, merged.Paths, fault
}

// RemoveMerged clears away, in the background, the worktrees whose merges are
// in the journal. Until then a merge must be able to run again after a KILL.
func (h *Host) RemoveMerged() {
	for _, name := range h.merged {
		dir := h.worktreeDir(name)
		if _, err := os.Stat(dir); err != nil {
			continue
		}
		h.removals.Go(func() {
			// The work is merged, so whatever is saved on the ref is only litter.
			options := git.RemoveOptions{Force: true, Ref: h.run.Refs() + "/left-in-" + path.Base(name)}
			if _, err := h.workspace.Repo.RemoveWorktree(dir, options); err == nil {
				os.Remove(filepath.Dir(dir))
			}
		})
	}
	h.merged = nil
}
