package report

import (
	"maps"
	"slices"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/view/history"
)

// Refusal returns the work that a run's checks refused and that is still in the
// checkout as the run left it, or nil. A run that completed has none.
func (c *Collector) Refusal(run *history.Run, repo *git.Repo) (*journal.Refusal, error) {
	if ending := run.Core().Ending; ending != nil && ending.Reason == eventloop.Completed {
		return nil, nil
	}
	refusal, err := c.ownRefusal(run.ID, repo)
	if c.refusedBefore != nil && (refusal == nil || c.refusedBefore.Comparing) {
		refusal = new(*c.refusedBefore)
	}
	if refusal == nil || err != nil {
		return nil, err
	}
	now, err := repo.Capture(c.lastTree)
	if err != nil {
		return nil, err
	}
	since, err := repo.ChangedPaths(c.lastTree, now.Commit)
	refusal.Paths = slices.DeleteFunc(slices.Clone(refusal.Paths), func(path string) bool { return slices.Contains(since, path) })
	if len(refusal.Paths) == 0 || err != nil {
		return nil, err
	}
	return refusal, nil
}

func (c *Collector) ownRefusal(id string, repo *git.Repo) (*journal.Refusal, error) {
	var last Check
	written := map[string]bool{}
	for item, d := range c.dossiers {
		check, refused := d.refusal()
		if !refused || item != nil && item.Outcome == history.OK {
			continue
		}
		if check.isProof() && !last.isProof() || check.isProof() == last.isProof() && check.seq > last.seq {
			last = check
		}
		for other, d := range c.dossiers {
			if item == nil || other == item {
				maps.Copy(written, d.written)
			}
		}
	}
	if len(written) == 0 {
		return nil, nil
	}
	paths, err := repo.ChangedPaths(c.firstTree, c.lastTree)
	if paths = slices.DeleteFunc(paths, func(path string) bool { return !written[path] }); len(paths) == 0 {
		return nil, err
	}
	return &journal.Refusal{Run: id, Check: last.name(), Paths: paths, Base: c.firstHead, Comparing: last.isProof()}, nil
}

// refusal returns a check whose last word on a scope's work was no, a proof before any other.
func (d *dossier) refusal() (check Check, refused bool) {
	for _, c := range (&Task{Checks: d.checks, edited: d.undone}).latestChecks() {
		if c.refuses() && !check.isProof() {
			check, refused = c, true
		}
	}
	return check, refused
}

// afterRefusal keeps a run from being verified by a proof whose base had the refused work in it.
func (j judge) afterRefusal(t *Task) {
	if r := j.refusedBefore; r != nil && r.Comparing && t.Mark == Verified {
		t.Mark, t.Note = Unverified, "it began on work that the run "+r.Run+" had refused"
		if r.Base != "" {
			t.Note += "; `ralph prove --base " + git.ShortHash(r.Base) + "` judges both"
		}
	}
}
