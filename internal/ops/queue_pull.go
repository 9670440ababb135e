package ops

import (
	"context"
	"slices"

	"github.com/ralph/ralph/internal/engine/delivery"
	"github.com/ralph/ralph/internal/engine/queue"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
)

// courierFor checks the forge, the token and every base while the user is awake.
// It returns nil if no pull request can be opened or changed.
func (c Caller) courierFor(ctx context.Context, checkout *workspace.Workspace, q *stored.Queue, r QueueRequest, o QueueObserver) (*queue.Courier, error) {
	mayChange := func(e stored.Entry) bool {
		return queue.HasOpenPull(e) && (r.Watch || e.State == stored.Queued || new(queue.Courier).Owes(e))
	}
	if !r.PR && !slices.ContainsFunc(q.Entries, mayChange) {
		return nil, nil
	}
	// A repository has one forge, so the latest entry's settings stand for all.
	var latest stored.Entry
	project := checkout
	if n := len(q.Entries); n > 0 {
		if own, err := projectOf(checkout, q.Entries[n-1]); err == nil {
			latest, project = q.Entries[n-1], own
		}
	}
	workflow, err := c.workflowFor(project, latest.Settings, nil)
	if err != nil {
		return nil, err
	}
	route, err := delivery.Connect(ctx, checkout.Repo, workflow.Forge)
	if err != nil {
		return nil, err
	}
	courier := &queue.Courier{Checkout: checkout, Route: route, Opens: r.PR}
	return courier, courier.Plan(ctx, o.Notice)
}
