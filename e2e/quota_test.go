//go:build e2e

package e2e

import (
	"path/filepath"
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
