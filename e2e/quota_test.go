//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/agent/backend"
	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/dev/modelserver"
)

// subscribe logs claude in as a subscriber, to whom alone it reports a quota.
func (r *rig) subscribe() {
	r.env = append(r.env, "ANTHROPIC_API_KEY=", "CLAUDE_CODE_OAUTH_TOKEN=dummy")
}

func TestClaudeReportsItsQuota(t *testing.T) {
	t.Parallel()
	needMainAgents(t)
	soon := time.Now().Add(time.Hour).Truncate(time.Second)
	later := soon.Add(72 * time.Hour)
	r := newRig(t, func(modelserver.Request) modelserver.Reply {
		return modelserver.Reply{Text: "Done.", Quota: &modelserver.Quota{
			FiveHours: modelserver.Window{Used: 0.25, ResetAt: soon}, Week: modelserver.Window{Used: 0.5, ResetAt: later},
		}}
	})
	r.subscribe()
	prompt := filepath.Join(t.TempDir(), "prompt")
	r.write(prompt, "Do it.")
	result, err := backend.Run(t.Context(), backend.Request{
		Agent: backend.Agent{Name: claude.name, Launch: hats.Launch{Permissions: "none"}},
		Dir:   r.repo, Env: r.env, PromptFile: prompt, Timeout: patience,
	}, nil)
	want := stream.Quota{Windows: []stream.Window{
		{Length: 5 * time.Hour, Used: 0.25, ResetAt: soon}, {Length: 7 * 24 * time.Hour, Used: 0.5, ResetAt: later},
	}}
	if diff := cmp.Diff(want, result.Quota); diff != "" || err != nil || result.Failure != nil {
		t.Errorf("error %v, failure %v, %s", err, result.Failure, diff)
	}
}

func TestExtraUsageIsAnnouncedOrForbidden(t *testing.T) {
	t.Parallel()
	needMainAgents(t)
	spent := modelserver.Window{Used: 1, ResetAt: time.Now().Add(2 * time.Hour)}
	r := newRig(t, func(request modelserver.Request) modelserver.Reply {
		reply := inOrder(request, "sleep 2", complete)
		reply.Quota = &modelserver.Quota{FiveHours: spent, Week: modelserver.Window{ResetAt: spent.ResetAt}, Extra: true}
		return reply
	})
	r.subscribe()
	forbid := append(r.oneHatRun(claude.name), "-c", "event_loop.extra_usage=false", "--until", "1h")
	r.ralph(t.Context(), 2, forbid...).shows(`usage_limit.*extra_usage forbids`, `Iterations: 0,`)
	if asked := len(r.model.Requests()); asked != 1 {
		t.Errorf("%d replies were paid for", asked)
	}
	r.ralph(t.Context(), 0, r.oneHatRun(claude.name)...).shows(`billed as extra usage`)
}

func TestClaudeStopsWithinATurnAtTheCostLimit(t *testing.T) {
	t.Parallel()
	needMainAgents(t)
	r := newRig(t, func(modelserver.Request) modelserver.Reply { return modelserver.Reply{Shell: "true"} })
	// A reply costs $0.00348, and this model would never end its turn.
	r.ralph(t.Context(), 2, append(r.oneHatRun(claude.name), "-c", "event_loop.max_cost_usd=0.01")...).
		shows(`ended the turn at the cost limit`, `\$0.01044 is spent`)
	out := r.ralph(t.Context(), 2, "run", "--continue", "--max-cost", "0.02")
	out.shows(`resuming the conversation`, `\$0.02088 is spent`)
	if turns := strings.Count(out.text.String(), "ended the turn at the cost limit"); turns != 1 {
		t.Errorf("the rest was spent in %d turns", turns)
	}
}
