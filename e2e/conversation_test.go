//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/ralph/ralph/internal/dev/modelserver"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/sys/proc"
)

const (
	wholePrompt = "Do it."
	shortPrompt = "Your turn is not over"
)

func eachResumingAgent(t *testing.T, test func(t *testing.T, cli string)) {
	needMainAgents(t)
	for _, a := range []agent{claude, codex, opencode} {
		t.Run(a.name, func(t *testing.T) { test(t, a.name) })
	}
}

// completeOnce is a model's last two replies: the promise, and a word to end the turn.
func completeOnce(sent *bool) modelserver.Reply {
	if *sent {
		return modelserver.Reply{Text: "My turn is over."}
	}
	*sent = true
	return modelserver.Reply{Shell: complete}
}

// checkLastRequest holds the conversation, as the model last saw it, to what it should remember.
func (r *rig) checkLastRequest(remembers bool) {
	r.t.Helper()
	requests := r.model.Requests()
	last := requests[len(requests)-1]
	knows := strings.Contains(strings.Join(last.Results, "\n"), "oak-42")
	if knows != remembers || strings.Contains(last.Prompt, shortPrompt) != remembers || !strings.Contains(last.Prompt, wholePrompt) {
		r.t.Errorf("remembering should be %v, but the model got\n%s\nand %q", remembers, last.Prompt, last.Results)
	}
}

// checkCountedOnce compares the run's tokens with those of the replies that the model gave,
// and returns the cost of each turn.
func (r *rig) checkCountedOnce(replies int) (costs []float64) {
	r.t.Helper()
	journals, _ := filepath.Glob(r.path(".git/ralph/runs/*/journal.jsonl"))
	var tokens int
	for line := range strings.Lines(r.read(journals[0])) {
		var record struct {
			Turn *struct {
				Tokens int `json:"output_tokens"`
			}
			Finished struct {
				Cost float64 `json:"cost_usd"`
			}
		}
		testkit.Check(r.t, json.Unmarshal([]byte(line), &record))
		if record.Turn != nil {
			tokens, costs = tokens+record.Turn.Tokens, append(costs, record.Finished.Cost)
		}
	}
	if want := replies * modelserver.OutputTokens; tokens != want {
		r.t.Errorf("%d output tokens are counted, and the model gave %d", tokens, want)
	}
	return costs
}

func TestATurnThatForgotToEmitIsResumed(t *testing.T) {
	t.Parallel()
	eachResumingAgent(t, func(t *testing.T, cli string) {
		var sent bool
		r := newRig(t, func(request modelserver.Request) modelserver.Reply {
			if strings.Contains(request.Prompt, "emitted nothing") {
				return completeOnce(&sent)
			}
			return inOrder(request, "echo oak-$((6*7))")
		})
		r.ralph(t.Context(), 0, r.oneHatRun(cli)...).shows(`Iterations: 2,`)
		r.checkLastRequest(true)
		if costs := r.checkCountedOnce(4); math.Abs(costs[0]-costs[1]) > 1e-9 {
			t.Errorf("two turns of two replies each cost %v", costs)
		}
	})
}

// killed returns a run that was killed in its second command.
// From then on the model completes it. It leaves orphans, so its test must run alone.
func killed(t *testing.T, cli string) *rig {
	var later atomic.Bool
	var sent bool
	r := newRig(t, func(request modelserver.Request) modelserver.Reply {
		if later.Load() {
			return completeOnce(&sent)
		}
		reply := inOrder(request, "echo oak-$((6*7))", "sh hang.sh")
		reply.Stall = len(request.Results) > 1
		return reply
	})
	ctx, kill := context.WithCancel(t.Context())
	defer kill()
	r.whenHanging(ctx, kill)
	spec := r.command(append([]string{"ralph"}, r.oneHatRun(cli)...)...)
	spec.StopSignal = syscall.SIGKILL
	if result := proc.Run(ctx, spec); result.Stopped != proc.Cancelled {
		t.Fatalf("ralph %v before it was killed:\n%s", result, result.Tail)
	}
	later.Store(true)
	return r
}

func TestAKilledTurnIsResumedWithNewGuidance(t *testing.T) {
	eachResumingAgent(t, func(t *testing.T, cli string) {
		r := killed(t, cli)
		r.must("ralph", "emit", "human.guidance", "Use brass screws")
		r.ralph(t.Context(), 0, "run", "--continue").shows(`Iterations: 1,`)
		r.checkLastRequest(true)
		if cli == claude.name { // Its next result makes up for the one that the KILL cost.
			r.checkCountedOnce(4)
		}
		if requests := r.model.Requests(); !strings.Contains(requests[len(requests)-1].Prompt, "Use brass screws") {
			t.Error("the guidance did not reach the model")
		}
	})
}

func TestATurnWhoseConversationIsGoneStartsAfresh(t *testing.T) {
	stores := map[string]string{"claude": ".claude/projects", "codex": ".codex/sessions", "opencode": ".local/share/opencode"}
	eachResumingAgent(t, func(t *testing.T, cli string) {
		r := killed(t, cli)
		home := strings.TrimSpace(r.must("sh", "-c", "echo $HOME"))
		testkit.Check(t, os.RemoveAll(filepath.Join(home, stores[cli])))
		r.ralph(t.Context(), 0, "run", "--continue").shows(`starting afresh`, `Iterations: 1,`)
		r.checkLastRequest(false)
	})
}
