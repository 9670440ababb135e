package queue

import (
	"net/http"
	"testing"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/dev/forgetest"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/engine/delivery"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
)

func TestAPlanFollowsAMergeAndOutlastsARefusal(t *testing.T) {
	site := forgetest.GitHub(t)
	t.Setenv(site.TokenVar, site.Token)
	t.Setenv("GIT_CONFIG_GLOBAL", "/dev/null")
	clone := site.Seed()
	checkout := testkit.Must(workspace.Open(clone.Dir))
	courier := Courier{Checkout: checkout, Opens: true, Route: testkit.Must(delivery.Connect(t.Context(), checkout.Repo, hats.Forge{Kind: site.Kind}))}
	plan := func(more ...stored.Entry) *stored.Queue {
		testkit.Check(t, stored.Of(checkout).Update(func(q *stored.Queue) error {
			q.Entries = append(q.Entries, more...)
			return nil
		}))
		testkit.Check(t, courier.Plan(t.Context(), func(string, string) {}))
		return testkit.Must(stored.Of(checkout).Read())
	}
	plan(
		stored.Entry{ID: "parent", State: stored.Done, Pull: &stored.Pull{Number: 1, Base: "main", Tending: stored.Tending{Fate: stored.Merged}}},
		stored.Entry{ID: "child", State: stored.Queued, Order: stored.Order{After: "parent", Stacked: true}},
	)
	site.Intercept(forgetest.Failing(http.StatusForbidden, ".git/"))
	q := plan(stored.Entry{ID: "late", State: stored.Queued, Order: stored.Order{Base: "main"}})
	if child := q.Entry("child"); child.State != stored.Queued || child.Onto() != "main" || child.Pull.From != clone.Sh("git rev-parse main") {
		t.Errorf("the child is %+v, with %+v", child, child.Pull)
	}
	if late := q.Entry("late"); late.State != stored.Failed {
		t.Errorf("one that has no base is %s", late.State)
	}
}
