package ops

import (
	"context"
	"slices"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/delivery"
	"github.com/ralph/ralph/internal/engine/queue"
	"github.com/ralph/ralph/internal/engine/tend"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
)

// forgeFor checks the forge, the token and every base while the user is awake. It
// returns no courier if no pull request can be opened or changed, and a tender only for --watch.
func (c Caller) forgeFor(ctx context.Context, checkout *workspace.Workspace, q *stored.Queue, r QueueRequest, notice func(id, text string)) (*queue.Courier, *tend.Tender, error) {
	courier := &queue.Courier{Checkout: checkout, Opens: r.PR}
	mayChange := func(e stored.Entry) bool {
		return e.HasPull() && !e.Merged() && (r.Watch || e.Pull.Fate == "" && e.State == stored.Queued || courier.Owes(e))
	}
	if !r.PR && !slices.ContainsFunc(q.Entries, mayChange) {
		return nil, nil, nil
	}
	settings, err := c.forgeSettings(checkout, q)
	if err != nil {
		return nil, nil, err
	}
	if courier.Route, err = delivery.Connect(ctx, checkout.Repo, settings); err != nil {
		return nil, nil, err
	}
	var tender *tend.Tender
	if r.Watch {
		// They share the route, so that both heed a rate limit that either has met.
		tender = &tend.Tender{Store: stored.Of(checkout), Repo: checkout.Repo, Route: courier.Route, MostRounds: settings.MaxRounds}
	}
	return courier, tender, courier.Plan(ctx, notice)
}

// forgeSettings goes by the latest entry, since a repository has one forge.
func (c Caller) forgeSettings(checkout *workspace.Workspace, q *stored.Queue) (hats.Forge, error) {
	project, latest := latestSettings(checkout, q)
	workflow, err := c.workflowFor(project, latest, nil)
	if err != nil {
		return hats.Forge{}, err
	}
	return workflow.Forge, nil
}

// latestSettings returns those of the last entry, and the project that it was added in.
func latestSettings(checkout *workspace.Workspace, q *stored.Queue) (*workspace.Workspace, Config) {
	if n := len(q.Entries); n > 0 {
		if project, err := projectOf(checkout, q.Entries[n-1]); err == nil {
			return project, q.Entries[n-1].Settings
		}
	}
	return checkout, Config{}
}

// checkForge is for a dry run, which ends with its process.
func (c Caller) checkForge(checkout *workspace.Workspace, q *stored.Queue) error {
	settings, err := c.forgeSettings(checkout, q)
	if err != nil {
		return err
	}
	return delivery.Check(context.Background(), checkout.Repo, settings)
}
