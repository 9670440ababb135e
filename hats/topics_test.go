package hats_test

import (
	"testing"

	"github.com/ralph/ralph/hats"
)

func TestImpliedTopics(t *testing.T) {
	w := parse(t, `
event_loop: {cancellation_promise: give.up}
core: {guardrails: ["When lost, say need.help."]}
hats:
  a:
    triggers: [task.start, "fix.*"]
    default_publishes: a.done
    instructions: |
      Edit main.go, never need.helper. Use fix.tests, or publish a **lint.failed** event.
      Run ralph emit "ready" and ralph emit human.guidance, then LOOP_COMPLETE.
  b:
    triggers: [need.help]
    publishes: [LOOP_COMPLETE, "need.*"]
  c: {default_publishes: LOOP_COMPLETE}
`)
	equal(t, w.Hat("a").Topics(), []string{"give.up", "a.done", "fix.tests", "need.help", "ready", "lint.failed"})
	equal(t, w.Hat("b").Topics(), []string{"LOOP_COMPLETE", "need.*", "give.up"})
	equal(t, w.Hat("c").Topics(), []string{"give.up", "need.help"})
	equal(t, w.Hat("ralph").Topics(), []string{"task.start", "fix.*", "need.help", "give.up"})
	equal(t, ids(w.Owners()), []string{"b"})
}

func TestUnownedPromiseIsEveryones(t *testing.T) {
	w := parse(t, "hats: {ralph: {triggers: t, default_publishes: LOOP_COMPLETE}}")
	equal(t, ids(w.Owners()), nil)
	equal(t, w.Hats[0].Topics(), []string{"LOOP_COMPLETE"})
	equal(t, w.Hat(w.Coordinator.ID).Topics(), []string{"t", "LOOP_COMPLETE"})
	equal(t, parse(t, "{}").Coordinator.Topics(), []string{"*", "LOOP_COMPLETE"})
}

func TestEveryBodyCanOwnThePromise(t *testing.T) {
	w := parse(t, `
version: 1
event_loop: {completion_promise: end, cancellation_promise: quit}
hats:
  agent: {triggers: t, publishes: "*", instructions: ralph emit x}
  run: {triggers: t, when: run.auto, run: {command: x, ok: a, fail: b, exits: {9: end, 3: c}}}
  ask: {ask: {question: Why, choices: [quit, end]}}
  each: {for_each: {items: [1], start: s, ok: o, done: end}}
  publish: {publish: end}
`)
	equal(t, ids(w.Owners()), []string{"run", "ask", "each", "publish"})
	equal(t, w.Hat("agent").Topics(), []string{"*"})
	equal(t, w.Hat("run").Topics(), []string{"a", "b", "c", "end"})
	equal(t, w.Hat("ask").Topics(), []string{"quit", "end"})
	equal(t, w.Coordinator == nil, true)
}

func ids(all []*hats.Hat) []string {
	var ids []string
	for _, h := range all {
		ids = append(ids, h.ID)
	}
	return ids
}

func TestMatch(t *testing.T) {
	for pattern, want := range map[string]bool{"a.b": true, "*": true, "a.*": true, "*.b": true, "a": false, "a.b.*": false, "a*": false} {
		equal(t, hats.Match(pattern, "a.b"), want)
	}
}
