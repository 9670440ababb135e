package ops

import (
	"context"
	"errors"

	"github.com/ralph/ralph/internal/store/workspace"
)

// Cleaning says which old runs are to go.
type Cleaning struct {
	// All takes the latest run too, and the latest that can be resumed.
	All bool
	// Force takes runs that may hold the only copy of some work.
	Force bool
	// DryRun removes nothing.
	DryRun bool
}

// Cleaned is what became of one run, or in a dry run what would.
type Cleaned struct {
	ID string
	// Kept is "" for a run that is removed.
	Kept KeepReason
	// Unique names the refs and branches that may be the only copy of some work.
	Unique []string
}

// A KeepReason says why a run is not cleaned away.
type KeepReason string

// The reasons.
const (
	KeptLive      KeepReason = "live"
	KeptLatest    KeepReason = "latest"
	KeptResumable KeepReason = "latest_resumable"
	KeptQueued    KeepReason = "in_queue"
	KeptUnique    KeepReason = "unique_work"
)

// Clean removes old runs, with their logs and refs, and never a memory. A run
// that cannot be removed is in the error, and not in the list.
func (c Caller) Clean(ctx context.Context, how Cleaning) (all []Cleaned, _ error) {
	checkout, err := c.checkoutTo("remove runs")
	if err != nil {
		return nil, err
	}
	// The lock keeps a run from being resumed as it is removed. A live run does that too.
	var live string
	if len(checkout.Runs()) > 0 {
		lock, err := checkout.Lock(ctx, false)
		if busy, ok := errors.AsType[*workspace.BusyError](err); ok && busy.Holder.Run != "" {
			live = busy.Holder.Run
		} else if err != nil {
			return nil, err
		} else {
			defer lock.Release()
		}
	}
	if !how.DryRun {
		if err := checkout.Sweep(); err != nil {
			return nil, err
		}
	}
	candidates, err := survey(checkout, live)
	if err != nil {
		return nil, err
	}
	for _, run := range candidates {
		kept := how.keeps(run)
		if kept == "" && !how.DryRun {
			if failure := run.remove(); failure != nil {
				err = errors.Join(err, failure)
				continue
			}
		}
		all = append(all, Cleaned{run.ID, kept, run.unique})
	}
	return all, err
}

func (how Cleaning) keeps(run candidate) KeepReason {
	switch {
	case run.live:
		return KeptLive
	case run.queued:
		return KeptQueued
	case run.wanted != "" && !how.All:
		return run.wanted
	case len(run.unique) > 0 && !how.Force:
		return KeptUnique
	}
	return ""
}
