package eventloop

import "slices"

// startWorktreeJob opens or merges an isolated item's worktree, when it may.
func (l *Loop) startWorktreeJob(s *scope, it *item) {
	if it.scope.job != 0 || l.holding() || it.state == itemMerging && !s.active.fan.mayMerge(it) {
		return
	}
	job, f := l.newJob(s.active.hat, it.scope.Place), s.active.fan
	it.scope.job = job.ID
	if it.state == itemOpening {
		l.addEffect(OpenWorktree{Job: job, From: s.Worktree, Copy: f.copy, Shared: f.shared})
		return
	}
	l.addEffect(MergeWorktree{Job: job, Into: s.Worktree, Shared: f.shared, Gates: l.workflow.Backpressure.Gates})
}

// mayMerge keeps merges one at a time and in item order. An item that waits
// for a person is skipped over.
func (f *fanout) mayMerge(it *item) bool {
	return !slices.ContainsFunc(f.open, func(o *item) bool {
		return o.state == itemMerging && o.scope.job != 0 || o.index < it.index && o.isolated && !o.parked
	})
}

func (l *Loop) worktreeEnded(s *scope, f Finished) {
	it := s.item
	switch s.job = 0; {
	case f.Interrupted:
	case f.Failure != "":
		it.result.Key, it.result.Item, it.result.OK, it.result.Reason = it.key, it.value, false, f.Failure
		l.endItem(s.parent, it)
	case it.state == itemOpening:
		it.state, s.closers = itemWorking, append(s.closers, f.Events...)
	default:
		l.endItem(s.parent, it)
	}
}
