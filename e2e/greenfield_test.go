//go:build e2e

package e2e

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/modelserver"
	"github.com/ralph/ralph/internal/sys/proc"
)

const (
	specDir  = ".kiro/specs/01-sum/"
	steering = "Say in a comment that sums commute, please"
)

// project has a test that fails, and a gate that runs it.
var project = map[string]string{
	"sum.js":                    "exports.sum = () => 0;\n",
	"test.js":                   "require('assert').equal(require('./sum').sum(2, 3), 5);\nconsole.log('all green');\n",
	".ralph/ralph.yml":          "backpressure:\n  gates: [{name: tests, command: node test.js}]\n",
	specDir + "requirements.md": "sum(a, b) SHALL add its arguments.\n",
}

var hatLine = regexp.MustCompile(`# Your hat: (\w+)`)

// team is a model that wears each hat. Its builder gets the code wrong at
// first, and its reviewer goes by what the test really prints.
func team(request modelserver.Request) modelserver.Reply {
	switch hat := hatLine.FindStringSubmatch(request.Prompt); {
	case hat == nil:
		return modelserver.Reply{Text: "I was given no hat."}
	case hat[1] == "Planner":
		return inOrder(request, "echo '- [ ] T1 Add the numbers' >>.ralph/agent/scratchpad.md && ralph emit plan.ready T1")
	case hat[1] == "Builder":
		return inOrder(request, build(request.Prompt))
	case slices.ContainsFunc(request.Results, func(text string) bool { return strings.Contains(text, "all green") }):
		return inOrder(request, "node test.js", "ralph emit spec.met 'the test passes'")
	}
	return inOrder(request, "node test.js", "ralph emit work.resume 'the test fails'")
}

func build(prompt string) string {
	code, subject := "exports.sum = (a, b) => a - b;", "Write sum"
	if strings.Contains(prompt, "Event: work.resume - the test fails") {
		code, subject = "exports.sum = (a, b) => a + b;", "Mend sum"
	}
	if strings.Contains(prompt, steering) {
		code += " // Sums commute."
	}
	// From another folder, emit has only ralph's variables to go by.
	return "echo '" + code + "' >sum.js && git commit -q -m '" + subject + "' sum.js && " +
		`printf 'SUMMARY: 1 of 1 tasks done\nDONE T1 - sum\n' >` + specDir + "progress.txt && " +
		`cd "$HOME" && ralph emit build.done "T1 by $RALPH_HAT"`
}

// newTeamRig has the user steer from another terminal, during the first review.
func newTeamRig(t *testing.T) (r *rig) {
	steered := false
	r = newRig(t, func(request modelserver.Request) modelserver.Reply {
		if !steered && strings.Contains(request.Prompt, "# Your hat: Reviewer") {
			steered = true
			if result := proc.Run(t.Context(), r.command("ralph", "wave", "emit", "human.guidance", "--payloads", steering)); !result.OK() {
				t.Errorf("steering %v:\n%s", result, result.Tail)
			}
		}
		return team(request)
	})
	for name, text := range project {
		r.write(name, text)
	}
	r.must("git", "add", ".")
	r.must("git", "commit", "-q", "-m", "Specify sum")
	return r
}

func (r *rig) runGreenfield(flags ...string) *output {
	r.t.Helper()
	out := r.ralph(r.t.Context(), 0, append([]string{"run", "-H", "builtin:greenfield", "-P", specDir + "requirements.md"}, flags...)...)
	out.shows(`(?s)event work.resume.*event spec.met.*gates passed`, `event build.done: T1 by builder`, `Iterations: 5,`)
	for _, c := range []struct{ what, got, want string }{
		{"the log", r.must("git", "log", "--format=%s"), "docs: record the design and progress\nMend sum\nWrite sum\nSpecify sum\nBegin\n"},
		{"the steered code", r.must("git", "show", "HEAD:sum.js"), "exports.sum = (a, b) => a + b; // Sums commute.\n"},
		{"the status", r.must("git", "status", "--porcelain"), ""},
		{"the design", strings.Split(r.read(specDir+"design.md"), "\n")[0], "- [ ] T1 Add the numbers"},
	} {
		if c.got != c.want {
			r.t.Errorf("%s is %q, want %q", c.what, c.got, c.want)
		}
	}
	return out
}

func TestGreenfield(t *testing.T) {
	t.Parallel()
	eachAgent(t, func(t *testing.T, cli string) {
		newTeamRig(t).runGreenfield(use("cli", cli)...).shows(`#5 reviewer \(` + cli + `\).* tokens: spec.met`)
	})
}

// In GitHub Actions, gemini withholds most variables from its shell.
func TestGreenfieldOnThreeBackendsInGitHubActions(t *testing.T) {
	t.Parallel()
	needMainAgents(t)
	r := newTeamRig(t)
	r.env = append(r.env, "GITHUB_SHA=0123abc")
	r.runGreenfield(slices.Concat(use("hats.planner", "claude"), use("hats.builder", "gemini"), use("hats.reviewer", "codex"))...)
	wore := map[string]bool{}
	for _, request := range r.model.Requests() {
		wore[request.CLI+" "+hatLine.FindStringSubmatch(request.Prompt)[1]] = true
	}
	if got := slices.Sorted(maps.Keys(wore)); !slices.Equal(got, []string{"claude Planner", "codex Reviewer", "gemini Builder"}) {
		t.Errorf("the model was asked by %q", got)
	}
}
