package ops

import (
	"context"

	"github.com/ralph/ralph/internal/view/history"
)

// WaitUntilIdle returns once no process drives the run, or it can do nothing
// until a question is answered, or ctx has ended.
func (r Run) WaitUntilIdle(ctx context.Context) error {
	if err := r.mayWait(); err != nil {
		return err
	}
	return r.Follow(ctx, nil, func(past *history.Run) bool {
		asking := past.Loop != nil && past.State() == history.Waiting && past.Loop.Status().Ending == nil && len(past.Core().Questions) > 0
		return past.Live && !asking
	})
}
