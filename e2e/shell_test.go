//go:build e2e

package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/modelserver"
	"github.com/ralph/ralph/internal/dev/testkit"
)

// lastResults returns what the model has seen of its tools by the end of the last turn.
func (r *rig) lastResults() []string {
	requests := r.model.Requests()
	return requests[len(requests)-1].Results
}

func TestAnEmitIsTheAgentsUnderAnyPolicyOfCodex(t *testing.T) {
	t.Parallel()
	needMainAgents(t)
	for policy, command := range map[string]string{
		`{ inherit = "core" }`:                `"$RALPH_BIN" emit LOOP_COMPLETE`,
		`{ include_only = ["PATH", "HOME"] }`: complete,
	} {
		r := newRig(t, runOnce(`echo "${SCRIPTED_API_KEY-withheld}" >key; `+command))
		r.amend(".codex/config.toml", "\n", "shell_environment_policy = "+policy+"\n")
		r.ralph(t.Context(), 0, r.oneHatRun(codex.name)...).shows(`#1 worker \(codex\).*: LOOP_COMPLETE`)
		if got := r.read("key"); got != "withheld\n" {
			t.Errorf("under %s the shell had the key %q", policy, got)
		}
	}
}

func TestGeminisShellIsLikeAnyOther(t *testing.T) {
	t.Parallel()
	needMainAgents(t)
	const pad = ".ralph/agent/scratchpad.md"
	r := newRig(t, func(request modelserver.Request) modelserver.Reply {
		if len(request.Results) == 1 {
			return modelserver.Reply{Read: pad}
		}
		return inOrder(request, "echo a note >"+pad+"; git commit --allow-empty -m empty", "", "sleep 16; cat "+pad+"; "+complete)
	})
	testkit.Write(t, r.path(".git/hooks/pre-commit"), "#!/bin/sh\necho the hook refuses; exit 1\n", 0o755)
	r.amend(".gemini/settings.json", "{", `{"tools": {"shell": {"inactivityTimeout": 14}},`)
	r.ralph(t.Context(), 0, r.oneHatRun(gemini.name)...).shows(`Iterations: 1,`)

	results := r.lastResults()
	if !strings.Contains(results[0], "the hook refuses") {
		t.Errorf("the commit gave %q", results[0])
	}
	if prompt := r.model.Requests()[0].Prompt; !strings.Contains(results[1], "ignored") || !strings.Contains(prompt, "read_file tool refuses") {
		t.Errorf("read_file gave %q, after the prompt %q", results[1], prompt)
	}
	if !strings.Contains(results[2], "Output: a note") || strings.Contains(results[2], "[0m") {
		t.Errorf("the quiet command gave %q", results[2])
	}
}

// This outlasts each CLI's own limit on a command, so it takes over five minutes.
func TestALongCommandRunsInATurn(t *testing.T) {
	if os.Getenv("RALPH_E2E_SLOW") == "" {
		t.Skip("set RALPH_E2E_SLOW=1")
	}
	t.Parallel()
	needMainAgents(t)
	for cli, seconds := range map[string]string{claude.name: "130", opencode.name: "130", gemini.name: "310"} {
		t.Run(cli, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, runOnce("sh -c 'sleep "+seconds+"' && "+complete))
			r.ralph(t.Context(), 0, append(r.oneHatRun(cli), "--max-iterations", "1")...)
		})
	}
}
