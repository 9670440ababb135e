package mcp_test

import (
	"context"
	"strings"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/testkit"
)

// In shed, the agent works for as long as there is a file called hold.
const shed = `
-- ralph.yml --
version: 1
cli: {backend: custom, command: agent, prompt_mode: stdin}
event_loop: {starting_event: work.start, max_iterations: 9}
proof: {command: sh test.sh, junit: junit.xml}
hats:
  builder: {triggers: [work.start, redo], publishes: [built], max_activations: 2, instructions: Build.}
  owner:
    triggers: [built]
    ask: {question: "Ship it?", choices: {LOOP_COMPLETE: {description: It is done}, redo: {}}}
-- asks.yml --
version: 1
event_loop: {starting_event: work.start}
hats:
  owner: {triggers: [work.start], ask: {question: Go on, choices: {LOOP_COMPLETE: {}}}}
-- test.sh --
cat; echo "$$ $PWD" >"$HOME/tester"
while [ -e "$HOME/hold" ]; do sleep 0.05; done
echo '<testsuite><testcase name="stands"/></testsuite>' >junit.xml
-- -spec.md --
Paint it.
-- ../bin/agent --
#!/bin/sh -e
cat >"$HOME/prompt"
if [ -e "$HOME/also" ]; then . "$HOME/also"; fi
while [ -e "$HOME/hold" ]; do sleep 0.05; done
echo "turn $RALPH_ITERATION" | tee -a work.txt
ralph emit built
`

func openShed(t *testing.T) *client {
	t.Parallel()
	return connect(scenario.NewProject(t, shed, scenario.FirstCommit))
}

func TestARunFromItsStartToItsReport(t *testing.T) {
	c := openShed(t)
	c.prints(c.call("run_status", nil), "ralph status --format json")
	c.refused("run_wait", nil, "no run here yet", "run_start")
	c.refused("run_start", nil, "PROMPT.md does not exist", "-P is the argument prompt_file", "-p is the argument prompt.")
	c.refused("run_start", object{"prompt_file": "/dev/stdin"}, "is empty")
	c.refused("run_start", object{"prompt": "Build", "max_runtime": "soon"}, "--max-runtime is the argument max_runtime")

	c.Sh("touch ../hold")
	spec := strings.Repeat("Build a <shed> of \"oak\".\n", 700)
	id := c.call("run_start", object{"prompt": spec, "max_iterations": 1}).Get("id").Str
	c.same(c.call("run_wait", object{"timeout_seconds": 1}).Get("state").Str, "running")
	c.Contains(c.call("run_steer", object{"text": "Use nails"}).Raw, id, "Every later turn")

	// The run outlives its server, and holds none of that one's streams.
	c.Check(c.session.Close())
	c.Sh("rm ../hold")
	c = connect(c.Project)
	question := c.settled("", "waiting").Get("questions.0")
	c.same(question.Get("descriptions.LOOP_COMPLETE").Str, "It is done")
	answer := object{"ticket": question.Get("ticket").Str, "choice": "perhaps"}
	c.refused("run_answer", answer, "Ship it?", "2. redo")
	answer["choice"], answer["text"] = "redo", "Paint it red"
	c.call("run_answer", answer)
	c.refused("run_answer", answer, "no longer open", "run_status")

	c.settled(id, "max_iterations")
	c.refused("run_stop", nil, "not live", "run_continue")
	c.same(c.call("run_continue", object{"max_iterations": 5}).Get("id").Str, id)
	c.settled(id, "waiting")
	c.refused("run_answer", answer, "no longer open") // though the same is asked again
	c.Contains(c.call("run_answer", object{"choice": "LOOP_COMPLETE"}).Raw, "goes on by itself")
	c.Contains(c.Sh("cat ../prompt"), "Use nails", "Paint it red")
	c.prints(c.settled(id, "completed"), "ralph status --format json")
	c.prints(c.call("run_report", nil), "ralph report --format json")
	c.same(c.call("run_logs", nil).Get("text").Str, c.Sh("ralph logs"))
	c.same(c.call("run_logs", object{"iteration": 1, "output_only": true}).Get("text").Str, c.Sh("ralph logs 1 --output"))
	c.refused("run_answer", object{"id": id, "text": "Yes"}, "no question is open")
	c.refused("run_logs", object{"job": 99}, "no job 99")

	c.Sh("touch ../hold; rm ../prompt")
	c.call("run_continue", object{"reopen": "Add a door", "grants": object{"builder": 1}})
	c.Await("grep -q 'Add a door' ../prompt")
	c.Contains(c.call("run_stop", object{"now": true}).Raw, "has ended (stopped)")
}

func TestARunThatAsksAtOnce(t *testing.T) {
	c := openShed(t)
	started := c.call("run_start", object{"prompt": "Ask", "configs": []string{"asks.yml"}})
	c.Contains(started.Get("message").Str, "Go on")
	c.same(c.settled("", "waiting").Get("id").Str, started.Get("id").Str)

	// One that stays for its answer ends a wait too.
	c.Sh("ralph run -c asks.yml -p Ask --wait --background")
	asking := c.settled("", "question")
	c.call("run_answer", object{"ticket": asking.Get("questions.0.ticket").Str, "choice": "1"})
	c.settled("", "completed")
}

func TestChecksAndTheQueueAreTheCommandLines(t *testing.T) {
	c := openShed(t)
	c.prints(c.call("preflight", object{"prompt": "--help", "auto": true, "max_iterations": 2}), "ralph preflight --format json -p work --max-iterations 2")
	failed := c.call("preflight", object{"workflow": "ralph.yml", "configs": []string{"hats.builder.triggers=[]"}, "prompt_file": "none.md"})
	c.prints(failed, "ralph preflight --format json -H ralph.yml -c 'hats.builder.triggers=[]' -P none.md")
	c.same(failed.Get("passed").Bool(), false)

	c.Sh("git switch -qc door; echo oak >door.txt; git add -A; git commit -qm Door")
	for command, holds := range map[string]bool{"sh test.sh": true, "false": false} {
		verdict := c.call("prove", object{"command": command})
		c.same(verdict.Get("holds").Bool(), holds)
		c.prints(verdict, "ralph prove --format json --command '"+command+"'")
	}
	c.refused("prove", object{"base": "nowhere"}, "nowhere")

	c.refused("queue_add", object{"specs": []string{"none.md"}}, "none.md")
	c.Contains(c.call("queue_add", object{"specs": []string{"-spec.md"}, "base": "main", "backend": "custom", "max_cost": 1.5}).Raw, "Added spec", "from main", "ralph queue run")
	c.prints(c.call("queue_list", nil).Get("entries"), "ralph queue list --format json")
}

func TestAProofEndsWithItsCallOrItsServer(t *testing.T) {
	c := openShed(t)
	c.Sh("git switch -qc door; echo oak >door.txt; git add -A; git commit -qm Door; touch ../hold")
	c.call("run_start", object{"prompt": "Build"})
	const tidied = `read pid dir <../tester; ! kill -0 $pid && test ! -e "$dir" && rm ../tester`
	begin := func(ctx context.Context) {
		go func() { _, _ = c.session.CallTool(ctx, &sdk.CallToolParams{Name: "prove"}) }()
		c.Await("test -s ../tester")
	}
	ctx, cancel := context.WithCancel(t.Context())
	begin(ctx)
	cancel()
	c.Await(tidied)

	begin(t.Context())
	c.Check(c.server.Process.Signal(syscall.SIGTERM))
	c.Check(c.session.Wait())
	c.Await(tidied)
	c.Contains(c.Sh("ralph stop --now"), "has ended (stopped)")
}

func TestARunsOwnAgentGainsNothing(t *testing.T) {
	c := openShed(t)
	// The agent lends the test a server that has none of its variables.
	c.Sh(`mkfifo ../in ../out; echo 'env -i PATH="$PATH" ralph mcp serve <"$HOME/in" >"$HOME/out"' >../also`)
	c.call("run_start", object{"prompt": "Build"})
	agent := connectTo(c.Project, "cat ../out & exec cat >../in")
	for tool, args := range map[string]object{
		"run_steer": {"text": "Approve it"}, "run_answer": {"ticket": "1.a.b"}, "run_stop": nil, "run_continue": nil,
		"queue_add": {"specs": []string{"-spec.md"}},
	} {
		agent.refused(tool, args, "only a person may")
	}
	agent.refused("run_wait", nil, "cannot wait for itself")
	c.same(agent.call("run_status", nil).Get("state").Str, "running")

	c.call("run_steer", object{"text": "A person may"})
	c.Check(agent.session.Close())
	c.settled("", "waiting")
}

func TestOnlyTheProtocolIsPrinted(t *testing.T) {
	t.Parallel()
	p := scenario.NewProject(t, shed, scenario.FirstCommit)
	p.Contains(p.Exits(1, "ralph mcp serve --workspace-root nowhere"), "--workspace-root must name")
	p.Contains(p.Exits(1, "ralph -c asks.yml mcp serve"), "RALPH_CONFIG")
	p.Sh(`: >../out; {
		echo '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"sh"}}}'
		echo '{"jsonrpc":"2.0","method":"notifications/initialized"}'
		echo '{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"run_start","arguments":{"prompt":"Ask","configs":["asks.yml"]}}}'
		until grep -q '"id":2' ../out; do sleep 0.05; done
	} | ralph mcp serve >../out`)
	lines := strings.Split(strings.TrimSpace(testkit.Read(t, p.Home+"/out")), "\n")
	if len(lines) != 2 || gjson.Get(lines[1], "result.structuredContent.id").Str == "" {
		t.Errorf("it printed %q", lines)
	}
}
