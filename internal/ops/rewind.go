package ops

import (
	"context"
	"time"

	"github.com/ralph/ralph/internal/engine/rewind"
	"github.com/ralph/ralph/internal/view/report"
)

// A RewindProposal says what a rewind would do.
type RewindProposal = rewind.Proposal

// Rewound is what a rewind did, and where it has kept what it took away.
type Rewound struct {
	Proposal *RewindProposal
	rewind.Saved
	// Next is the command that goes on from there.
	Next string
}

// Rewind puts the files, the branch and the run back to the end of an iteration.
// It first shows the proposal to confirm, whose error leaves all as it was. Once
// anything is returned the rewind is whole, even if its report was not saved.
func (r Run) Rewind(ctx context.Context, iteration int, confirm func(*RewindProposal) error) (*Rewound, error) {
	if err := r.permit("rewind a run"); err != nil {
		return nil, err
	}
	lock, err := r.Workspace.Lock(ctx, false)
	if err != nil {
		return nil, err
	}
	defer lock.Release()
	proposal, err := rewind.Prepare(r.Workspace, r.Run, iteration)
	if err != nil {
		return nil, err
	}
	if err := confirm(proposal); err != nil {
		return nil, err
	}
	result, err := proposal.Apply()
	if err != nil {
		return nil, err
	}
	next, err := r.saveReport()
	return &Rewound{proposal, result, next}, err
}

// saveReport does what every ending does. The caller holds the lock.
func (r Run) saveReport() (next string, _ error) {
	collector, past, err := r.collect(report.SavedLength)
	if err != nil {
		return "", err
	}
	past.Live = false
	saved := collector.Report(past, r.Workspace.Repo, time.Now())
	return saved.Next, saved.Save(r.Workspace, r.Run)
}
