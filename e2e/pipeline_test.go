//go:build e2e

package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/modelserver"
)

const approval = ` --json '{"verdict": "approve", "findings": [], "summary": "Fine."}'`

// pipelineWork is the command with which the model does each hat's work.
var pipelineWork = map[string]string{
	"analyst": `mkdir -p .planning && echo 'No gaps.' >.planning/angry-ralph-interview.md &&
		ralph emit spec.understood --json '{"units": ["sums"]}'`,
	"planner": `echo 'Add.' >.planning/angry-ralph-spec.md && echo '## Section 1: Add' >.planning/angry-ralph-plan.md &&
		ralph emit plan.written --json '{"checklist": {"every_component_has_a_section": true, "every_section_has_tests": true,
		"dependencies_are_acyclic": true, "one_test_runner": true, "errors_handled_at_every_boundary": true,
		"every_answer_is_reflected": true}}'`,
	"plan_reviewer": "ralph emit plan.opinion" + approval,
	"splitter": "mkdir .planning/sections && printf '%s\\n' '~~~yaml' 'test_adds: {input: [2, 3], expected_output: 5}' '~~~' " +
		`>.planning/sections/section-01-add.md &&
		ralph emit sections.written --json '{"sections": [{"id": "01-add", "scope": "Add.", "depends_on": []}]}'`,
	"test_writer": `echo 'exports.add = () => 0' >add.js &&
		echo 'const test = require("node:test"); test("adds", () => require("assert").equal(require("./add").add(2, 3), 5))' >add.test.js &&
		ralph emit tests.written`,
	"builder":          `echo 'exports.add = (a, b) => a + b' >add.js && ralph emit code.written`,
	"section_reviewer": "ralph emit section.opinion" + approval,
	"final_reviewer":   "ralph emit final.opinion" + approval,
}

var hatInPrompt = regexp.MustCompile(`# Your hat: (\w+)`)

// pipelineModel keeps each outside reviewer busy until it has heard from the
// other one too. Reviewers that took turns would never give a verdict.
func pipelineModel() modelserver.Script {
	const mostWaits = 120
	heard, done := map[string]bool{}, map[string]bool{}
	return func(r modelserver.Request) modelserver.Reply {
		hat := hatInPrompt.FindStringSubmatch(r.Prompt)
		if hat == nil || done[hat[1]+r.CLI] || len(r.Results) > mostWaits {
			return modelserver.Reply{Text: "That is all."}
		}
		heard[hat[1]+r.CLI] = true
		if r.CLI != "claude" && (!heard[hat[1]+"codex"] || !heard[hat[1]+"gemini"]) {
			// A command that never varies would trip gemini's loop detector.
			return modelserver.Reply{Shell: fmt.Sprintf("sleep 1; echo %d", len(r.Results))}
		}
		done[hat[1]+r.CLI] = true
		return modelserver.Reply{Shell: pipelineWork[hat[1]]}
	}
}

func TestPipelineBuildsWithClaudeWhileCodexAndGeminiReview(t *testing.T) {
	if agentSet != "agents" {
		t.Skip("needs claude, codex and gemini")
	}
	t.Parallel()
	r := newRig(t, pipelineModel())
	r.write("spec.md", "Add two numbers.\n")
	// claude refuses to bypass its permissions as root, and codex's sandbox needs more than a container gives.
	out := r.must("ralph", "run", "-H", "builtin:pipeline", "-P", "spec.md", "--auto", "-b", "claude",
		"--max-iterations", "10", "-c", "cli.permissions=allowlist",
		"-c", "hats.plan_reviewer.permissions=bypass", "-c", "hats.final_reviewer.permissions=bypass")

	for _, want := range []string{
		"Review tier: Adversarial. Reviewers: gemini, codex.", "builder [01-add] (claude)",
		"red: test_adds failed", "Review final: approved in round 1",
	} {
		if !strings.Contains(out, want) {
			t.Errorf("the output lacks %q:\n%s", want, out)
		}
	}
	for _, review := range []string{"iteration-1/codex", "iteration-1/gemini", "final/iteration-1/codex", "final/iteration-1/gemini"} {
		if text := r.read(".planning/reviews/" + review + "-review.md"); !strings.Contains(text, "Verdict: approved") {
			t.Errorf("%s did not approve:\n%s", review, text)
		}
	}
	if got := r.must("git", "show", "--format=%s", "--name-only"); got != "feat(section-01): add\n\nadd.js\nadd.test.js\n" {
		t.Errorf("the last commit is:\n%s", got)
	}
}
