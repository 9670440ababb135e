package host

import (
	"context"
	"errors"
	"fmt"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/gates"
	"github.com/ralph/ralph/internal/engine/runner"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workcopy"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/charset"
	"github.com/ralph/ralph/internal/text/phrase"
)

func (h *Host) mergeWorktree(work eventloop.MergeWorktree) runner.Task {
	newMaker, site := h.makerFor(work.Into, work.Job), h.gateSite(work.Job)
	return func(ctx context.Context) runner.RecordFunc {
		record, merged, fault := h.merge(ctx, newMaker, site, work)
		return func() (journal.Record, error) {
			err := h.standAndResnapshot(&record, work.Job, work.Into)
			if record.Tree != nil && len(merged) > 0 {
				record.Tree.Changed = map[string]charset.Names{job.Outer(work.Scope): merged}
			}
			if record.Tree != nil && work.Into == "" && err == nil {
				err = h.concede(record.Tree, merged)
			}
			return record, errors.Join(fault, err)
		}
	}
}

func (h *Host) merge(ctx context.Context, newMaker func() (workcopy.Maker, error), site gates.Site, work eventloop.MergeWorktree) (record journal.Record, paths []string, fault error) {
	record = newRecord(eventloop.Finished{})
	branch := h.run.ItemBranch(work.Worktree)
	var check func(dir string) error
	if len(work.Gates) > 0 {
		check = func(dir string) error {
			site.Dir = dir
			if record, fault = runGates(ctx, site, work.Gates); record.Finished.Interrupted || record.Finished.Failure != "" {
				return fmt.Errorf("it is not merged, and stays on the branch %s, because %s", branch, record.Finished.Failure)
			}
			return nil
		}
	}
	var merged git.Merged
	maker, err := newMaker()
	if err == nil {
		merged, err = maker.Merge(ctx, branch, check, work.Shared...)
	}
	if trouble, ok := errors.AsType[*git.TroubleError](err); ok {
		return record, nil, trouble
	}
	if f := record.Finished; err != nil && (f.Interrupted || ctx.Err() != nil) {
		f.Interrupted, f.Failure = true, ""
	} else if err != nil {
		f.Failure = err.Error()
	}
	if lists := workcopy.DependencyLists(merged.Paths); len(lists) > 0 {
		record.Notices = append(record.Notices, "item "+work.Item+" changed "+phrase.Paths(lists)+"; what it installed is not in the checkout")
	}
	return record, merged.Paths, fault
}
