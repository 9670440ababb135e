package ops

import (
	"context"
	"fmt"
	"slices"

	"github.com/ralph/ralph/internal/engine/delivery"
	"github.com/ralph/ralph/internal/engine/depot"
	"github.com/ralph/ralph/internal/engine/forge"
	"github.com/ralph/ralph/internal/engine/queue"
	stored "github.com/ralph/ralph/internal/store/queue"
)

func (s *stretch) undelivered() bool { return s.kit.Origin != "" && queue.Undelivered(s.worker.entry) }

// deliver opens the entry's pull request with this machine's token. Only an outage is an error.
func (s *stretch) deliver(ctx context.Context) error {
	courier := &queue.Courier{Checkout: s.clone, Opens: true}
	route, err := s.route(ctx)
	if courier.Route = route; err == nil {
		err = courier.Round(ctx, func(_, text string) { s.Notice(text) })
	}
	if forge.IsUnavailable(err) || ctx.Err() != nil {
		return err
	}
	return s.worker.update(func(e *stored.Entry) {
		if err != nil {
			e.Pull.Trouble = fmt.Sprintf("%s could not deliver it: %v; `ralph queue run --pr` does that from here", s.Host, err)
		}
	})
}

func (s *stretch) route(ctx context.Context) (*delivery.Route, error) {
	at := slices.IndexFunc(s.Allowed, func(remote string) bool { return depot.Address(remote).Key() == s.kit.Origin.Key() })
	if at < 0 {
		return nil, fmt.Errorf("its worker was not started with --allow-remote %s", s.kit.Origin)
	}
	workflow, err := s.workflow()
	if err != nil {
		return nil, err
	}
	e, repo := s.worker.entry, s.clone.Repo
	if err := repo.Configure("remote.origin.url", s.Allowed[at]); err != nil {
		return nil, err
	}
	// A branch that began at the submitter's own base may hold commits that they have not pushed.
	var private []string
	if !e.Stacked {
		private = []string{e.From}
	}
	if err := delivery.Adopt(repo, e, private...); err != nil {
		return nil, err
	}
	return delivery.Connect(ctx, repo, workflow.Forge)
}
