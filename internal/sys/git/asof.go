package git

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"github.com/ralph/ralph/internal/sys/statcache"
	"github.com/ralph/ralph/internal/text/lists"
)

// A Cutoff dates the end of a job that nobody saw end.
type Cutoff struct {
	// The job surely worked until Sure. Files that changed after Files, and
	// commits made after Commits, are not taken for its work.
	Sure, Files, Commits time.Time
}

// Doubts is what TakeAsOf had to guess.
type Doubts struct {
	// Taken lists the paths that it counted as the job's, and Left those that it did not.
	Taken, Left []string
}

// TakeAsOf records the tree as a job left it, without what has changed since.
// A file that changed both before and after counts as changed after.
func (s *Snapshotter) TakeAsOf(cutoff Cutoff) (Snapshot, Doubts, error) {
	s.mu.Lock()
	before := s.last
	s.mu.Unlock()
	now, err := s.Take()
	if err != nil || before.Commit == "" {
		return now, Doubts{}, err
	}
	then, doubts, err := s.repo.asOf(before, now, cutoff)
	if err != nil || then.Tree == now.Tree && then.Head == now.Head {
		return then, doubts, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.forget()
	if err := s.store(&then); err != nil {
		return Snapshot{}, Doubts{}, fmt.Errorf("taking a snapshot of %s: %w", s.repo.Top, err)
	}
	s.last = then
	return then, doubts, nil
}

func (r *Repo) asOf(before, now Snapshot, cutoff Cutoff) (then Snapshot, doubts Doubts, err error) {
	then = now
	if then.Head, err = r.headAsOf(before.Head, now.Head, cutoff.Commits); err != nil {
		return then, doubts, err
	}
	committedLater, laterErr := r.ChangedPaths(then.Head, now.Head)
	committedByJob, jobErr := r.changes(before.Head, then.Head)
	back, err := r.changes(now.Tree, before.Tree)
	if err := cmp.Or(laterErr, jobErr, err); err != nil {
		return then, doubts, err
	}
	later, doubts := r.changedAfter(cutoff, now.Changed, newPathSet(committedLater))
	// Of a file that changed again, the job's version is known only if it committed it.
	committedByJob = picked(committedByJob, later.has)
	earlier := func(path string) bool { return !later[path] }
	then.Changed, then.Hidden = sortedSet(lists.Filter(now.Changed, earlier), pathsOf(committedByJob)), lists.Filter(now.Hidden, earlier)
	then.Tree, err = r.edited(now.Tree, append(picked(back, later.has), committedByJob...))
	return then, doubts, err
}

// changedAfter picks the paths that changed after a job's end, or were committed after it.
func (r *Repo) changedAfter(cutoff Cutoff, paths []string, committed pathSet) (later pathSet, doubts Doubts) {
	later = pathSet{}
	for _, path := range paths {
		switch at, exact := r.changedAt(path); {
		case !at.After(cutoff.Sure):
		case at.After(cutoff.Files) && (exact || committed[path]):
			later[path] = true
		case at.After(cutoff.Files) || committed[path]:
			later[path], doubts.Left = true, append(doubts.Left, path)
		default:
			doubts.Taken = append(doubts.Taken, path)
		}
	}
	return later, doubts
}

// changedAt goes by the inode's time, which no program can set. Of a path that
// is gone it knows only the latest that it can have been: its folder's.
func (r *Repo) changedAt(path string) (at time.Time, exact bool) {
	for exact = true; ; path, exact = parent(path), false {
		if stamp, err := statcache.Stat(r.abs(path)); err == nil || path == "" {
			return time.Unix(0, stamp.Changed), exact
		}
	}
}

// headAsOf follows the commits from an old head for as long as they were made by
// a moment. A commit's own date is too coarse, and is not when it arrived. One
// that is in a pack was fetched, or cannot be dated.
func (r *Repo) headAsOf(old, now string, moment time.Time) (string, error) {
	commits, err := r.Log(now, old)
	for _, c := range commits {
		if info, err := os.Stat(r.objects.path(c.Hash)); err == nil && c.firstParent() == old && !info.ModTime().After(moment) {
			old = c.Hash
		}
	}
	return old, err
}
