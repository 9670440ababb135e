//go:build e2e

package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/dev/modelserver"
	"github.com/ralph/ralph/internal/dev/testkit"
)

// outlast completes a run only after the server that started it has gone.
// That makes the run an orphan, so its test must run alone.
const outlast = `until test -e "$HOME/server-gone"; do sleep 0.1; done; ralph emit LOOP_COMPLETE "the shed is built"`

func wantBuilt(t *testing.T, report gjson.Result) {
	t.Helper()
	if report.Get("state").Str != "completed" || !strings.Contains(report.Get("events").Raw, "the shed is built") {
		t.Errorf("the report is %s", report.Raw)
	}
}

func TestMCPWithNpmsClient(t *testing.T) {
	needMainAgents(t)
	r := newRig(t, nil)
	r.write("ralph.yml", oneHat+"cli: {backend: custom, command: sh, args: [-c, '"+outlast+"']}\n")
	r.env = append(r.env, "NODE_PATH="+filepath.Join(tools, "mcp-client", "node_modules"))
	seen := gjson.Parse(r.must("node", testkit.Must(filepath.Abs("mcp-client/client.cjs")), `{"prompt": "Build a shed."}`))
	if seen.Get("tools.#").Int() != 13 || !seen.Get("passed").Bool() || seen.Get("id").Str != seen.Get("report.id").Str {
		t.Errorf("the client saw %s", seen.Raw)
	}
	wantBuilt(t, seen.Get("report"))
}

// handOver is a model that starts a run in one conversation, and reads its report
// in the next. It is the run's agent too.
func handOver(request modelserver.Request) modelserver.Reply {
	call := func(tool string, args map[string]any) modelserver.Reply {
		return modelserver.Reply{Call: &modelserver.Call{Tool: "mcp__ralph__" + tool, Args: args}}
	}
	var last string
	if n := len(request.Results); n > 0 {
		last = request.Results[n-1]
	}
	switch starting := strings.Contains(request.Prompt, "Hand it over."); {
	case strings.Contains(request.Prompt, "Build a shed."):
		return inOrder(request, outlast)
	case starting && last == "":
		configs := slices.DeleteFunc(use("cli", claude.name), func(word string) bool { return word == "-c" })
		return call("run_start", map[string]any{"prompt": "Build a shed.", "configs": configs})
	case !starting && (last == "" || gjson.Get(last, "live").Bool()):
		return call("run_wait", map[string]any{})
	case !starting && gjson.Get(last, "state").Exists() && !gjson.Get(last, "events").Exists():
		return call("run_report", map[string]any{})
	}
	return modelserver.Reply{Text: last}
}

func TestMCPWithClaude(t *testing.T) {
	needMainAgents(t)
	r := newRig(t, handOver)
	r.write("ralph.yml", oneHat)
	said := r.must("sh", "-ec", `claude mcp add ralph -- ralph mcp serve >&2
		claude -p 'Hand it over.' --allowedTools mcp__ralph >&2
		touch "$HOME/server-gone"
		claude -p 'How did it go?' --allowedTools mcp__ralph`)
	wantBuilt(t, gjson.Parse(said))
}
