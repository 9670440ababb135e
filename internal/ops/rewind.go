package ops

import (
	"context"
	"time"

	"github.com/ralph/ralph/internal/engine/rewind"
	"github.com/ralph/ralph/internal/view/report"
)

// A RewindPlan says what a rewind would do.
type RewindPlan = rewind.Plan

// Rewound is what a rewind did, and where it has kept what it took away.
type Rewound struct {
	Plan *RewindPlan
	rewind.Result
	// Next is the command that goes on from there.
	Next string
}

// Rewind puts the files, the branch and the run back to the end of an iteration.
// It first shows the plan to confirm, whose error leaves all as it was. Once
// anything is returned the rewind is whole, even if its report was not saved.
func (r Run) Rewind(ctx context.Context, iteration int, confirm func(*RewindPlan) error) (*Rewound, error) {
	if err := r.permit("rewind a run"); err != nil {
		return nil, err
	}
	lock, err := r.Workspace.Lock(ctx, false)
	if err != nil {
		return nil, err
	}
	defer lock.Release()
	plan, err := rewind.Prepare(r.Workspace, r.Run, iteration)
	if err != nil {
		return nil, err
	}
	if err := confirm(plan); err != nil {
		return nil, err
	}
	result, err := plan.Apply()
	if err != nil {
		return nil, err
	}
	next, err := r.saveReport()
	return &Rewound{plan, result, next}, err
}

// saveReport does what every ending does. The caller holds the lock.
func (r Run) saveReport() (next string, _ error) {
	collector := report.NewCollector(report.SavedLength)
	past, err := r.load(collector.Add)
	if err != nil {
		return "", err
	}
	past.Live = false
	saved := collector.Report(past, r.Workspace.Repo, time.Now())
	return saved.Next, saved.Save(r.Workspace, r.Run)
}
