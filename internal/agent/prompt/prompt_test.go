package prompt

import (
	"strings"
	"testing"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/dev/testkit"
)

func TestMayChange(t *testing.T) {
	for writes, want := range map[string]string{
		"":                "no file of the project.",
		"!a":              "no file of the project.",
		"**":              "any file.",
		"a b/*.md .":      "only `a`, `b/*.md` and `.`.",
		"** !a !b":        "any file except `a` and `b`.",
		"** !a a/x.md":    "any file except `a`. Even so, you may change `a/x.md`.",
		"a !a/b a/b/c !d": "only `a` except `a/b`. Even so, you may change `a/b/c` except `d`.",
	} {
		if got := mayChange(strings.Fields(writes)); got != "You may change "+want {
			t.Errorf("%q reads %q", writes, got)
		}
	}
}

const gated = `
proof: {command: make unit}
backpressure:
  gates: [{name: mine, command: make vet, on: [built]}, {name: last, command: make lint}]
hats:
  builder: {triggers: [task.start], publishes: [built], instructions: Build and report with --json.}
  closer: {triggers: [built], publishes: [LOOP_COMPLETE], instructions: Close.}
`

func TestBuildSaysEachThingOnce(t *testing.T) {
	const task = "Count the \"lines\".\nThen add them."
	w := testkit.Must(hats.Load(hats.Sources{Files: []hats.File{{Role: hats.RoleProject, Name: "ralph.yml", Text: gated}}}, hats.Options{}))
	p := Parts{Workflow: w, Turn: eventloop.StartTurn{
		Job: eventloop.Job{Hat: "builder"}, Instructions: "Do this:\n" + task, Permit: eventloop.Permit{Topics: []string{"built"}},
		Events: []eventloop.Event{
			{Topic: "task", Payload: eventloop.PayloadOf(task)},
			{Topic: "word", Payload: `"Count"`},
			{Topic: "plain", Payload: `{"file":"a.go"}`},
			{Topic: "escaped", Payload: `{"log":"a\nb"}`},
		},
	}}
	if got := Build(p); strings.Contains(got, "worktree") {
		t.Errorf("a turn in the checkout is told of a worktree:\n%s", got)
	}
	p.InWorktree = true
	got := Build(p)
	for _, want := range []string{
		task, "`make vet`", "`make lint`", "`make unit`", "You are in a git worktree", "here-document",
		"Event: word - Count\n", `Event: plain - {"file":"a.go"}`, "Event: escaped\nlog:\n  a\n  b",
	} {
		if n := strings.Count(got, want); n != 1 {
			t.Errorf("%q stands %d times in:\n%s", want, n, got)
		}
	}
}
