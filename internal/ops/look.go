package ops

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/ralph/ralph/internal/engine/conclude"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/report"
)

// Status says what the run is doing, or how it ended.
func (r Run) Status(now time.Time) (report.Status, error) {
	collector, past, err := r.collect(recentJobs)
	if err != nil {
		return report.Status{}, err
	}
	return collector.Status(past, now), nil
}

// Report says what the run did, and how far each task is proved.
func (r Run) Report(now time.Time) (*report.Report, error) {
	collector, past, err := r.collect(0)
	if err != nil {
		return nil, err
	}
	return collector.Report(past, r.Workspace.Repo, now), nil
}

// recentJobs is all that a status needs to keep.
const recentJobs = 64

func (r Run) collect(keep int) (*report.Collector, *history.Run, error) {
	collector := report.NewCollector(keep)
	past, err := r.load(collector.Add)
	if err == nil {
		conclude.AddTo(collector, r.Run)
	}
	return collector, past, err
}

// Jobs lists the run's turns, commands and gates.
func (r Run) Jobs() ([]*history.Job, error) {
	var story history.Story
	_, err := r.load(story.Add)
	return story.Jobs, err
}

// Follow shows each step to visit as it is written. Whenever it has caught up,
// it asks more whether to go on.
func (r Run) Follow(ctx context.Context, visit func(journal.Step), more func(*history.Run) bool) error {
	return history.Follow(ctx, r.Workspace, r.Run, visit, more)
}

// Diff returns the patch from the run's first snapshot to its last.
func (r Run) Diff() (string, error) {
	first, last, err := r.snapshots()
	if err != nil {
		return "", err
	}
	diff, err := r.Workspace.Repo.Diff(first, last)
	return diff.Patch, err
}

// DiffStat returns git's count of the lines in that patch.
func (r Run) DiffStat() (string, error) {
	first, last, err := r.snapshots()
	if err != nil {
		return "", err
	}
	return r.Workspace.Repo.DiffStat(first, last)
}

func (r Run) snapshots() (first, last string, err error) {
	changed := journal.ChangedPaths{}
	_, err = r.load(func(step journal.Step) {
		changed.Add(step.Record)
		if step.Tree != nil && step.Tree.Worktree == "" {
			last = step.Tree.Commit
			first = cmp.Or(first, last)
		}
	})
	if err == nil && (first == "" || r.Workspace.Repo == nil) {
		err = errors.New("the run has no snapshots to compare, because it worked outside git")
	}
	if _, moved := r.Moved(); !moved || err != nil {
		return first, last, err
	}
	// The first snapshot was another clone's, and lacks this one's own files.
	own, err := r.Workspace.Repo.OverlayOf(last, func(path string) bool { return !changed[path] })
	if err == nil {
		first, err = r.Workspace.Repo.Overlaid(first, own)
	}
	return first, last, err
}
