package ops

import (
	"context"
	"slices"

	"github.com/ralph/ralph/internal/engine/delivery"
	"github.com/ralph/ralph/internal/engine/queue"
	"github.com/ralph/ralph/internal/engine/tend"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
)

// forgeFor checks the forge, the token and every base while the user is awake. It
// returns no courier if no pull request can be opened or changed, and a tender only for --watch.
func (c Caller) forgeFor(ctx context.Context, checkout *workspace.Workspace, q *stored.Queue, r QueueRequest, o QueueObserver) (*queue.Courier, *tend.Tender, error) {
	courier := &queue.Courier{Checkout: checkout, Opens: r.PR}
	mayChange := func(e stored.Entry) bool {
		return e.HasPull() && !e.Merged() && (r.Watch || e.Pull.Fate == "" && e.State == stored.Queued || courier.Owes(e))
	}
	if !r.PR && !slices.ContainsFunc(q.Entries, mayChange) {
		return nil, nil, nil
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
		return nil, nil, err
	}
	if courier.Route, err = delivery.Connect(ctx, checkout.Repo, workflow.Forge); err != nil {
		return nil, nil, err
	}
	var tender *tend.Tender
	if r.Watch {
		// They share the route, so that both heed a rate limit that either has met.
		tender = &tend.Tender{Store: stored.Of(checkout), Repo: checkout.Repo, Route: courier.Route, MostRounds: workflow.Forge.MaxRounds}
	}
	return courier, tender, courier.Plan(ctx, o.Notice)
}
