package hats_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ralph/ralph/hats"
)

func parse(t *testing.T, text string) *hats.Workflow {
	t.Helper()
	return load(t, project(text))
}

func project(text string, overrides ...string) hats.Sources {
	s := hats.Sources{Files: []hats.File{{Role: hats.RoleProject, Name: "ralph.yml", Text: text}}}
	for _, o := range overrides {
		key, value, _ := strings.Cut(o, "=")
		s.Overrides = append(s.Overrides, hats.Override{Key: key, Value: value})
	}
	return s
}

func load(t *testing.T, sources hats.Sources) *hats.Workflow {
	t.Helper()
	w, err := hats.Load(sources, hats.Options{Backends: hats.BuiltinBackends()})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func fails(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want %q", err, want)
	}
}

func eval(t *testing.T, e *hats.Expr, env *hats.Env) any {
	t.Helper()
	value, err := e.Eval(env)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func settings(w *hats.Workflow) map[string]string {
	all := map[string]string{}
	for _, s := range w.Settings {
		all[s.Key] = s.Value + " from " + s.Origin
	}
	return all
}

func TestDefaults(t *testing.T) {
	w := load(t, hats.Sources{})
	equal(t, w.Loop, hats.Loop{
		PromptFile: "PROMPT.md", StartingEvent: "task.start", CompletionPromise: "LOOP_COMPLETE", EnforceHatScope: true,
		MaxIterations: 100, MaxRuntime: 4 * time.Hour, MaxConsecutiveFailures: 5, StallLimit: 5, RefusalLimit: 3,
		IdleTimeout: 30 * time.Minute, ProviderPatience: time.Hour, ProviderBackoff: 2 * time.Second,
	})
	equal(t, w.Core, hats.Core{Scratchpad: hats.Scratchpad{Enabled: true, Path: ".ralph/agent/scratchpad.md"}, SpecsDir: ".ralph/specs/"})
	equal(t, w.Coordinator.Timeout, 2*time.Hour)
	equal(t, parse(t, "event_loop: {persistent: true, stall_limit: 3}").Loop.StallLimit, 0)
	equal(t, parse(t, "core: {guardrails: []}").Core.Guardrails, []string{})
}

func TestAWorkflowThatAsksForPatienceHasNoRefusalLimitByDefault(t *testing.T) {
	for loop, want := range map[string]int{
		"stall_limit: 0": 0, "stall_limit: 6": 0, "max_consecutive_failures: 6": 0,
		"stall_limit: 5, max_consecutive_failures: 4":          3,
		"stall_limit: 0, refusal_limit: 3":                     3,
		"stall_limit: 0, default_limits: {refusal_limit: 3}":   3,
		"refusal_limit: 0, default_limits: {refusal_limit: 3}": 0,
	} {
		if got := parse(t, "event_loop: {"+loop+"}").Loop.RefusalLimit; got != want {
			t.Errorf("%s: got %d, want %d", loop, got, want)
		}
	}
}

func TestLayers(t *testing.T) {
	sources := project("max_cost: 2\nevent_loop: {max_iterations: 2, stall_limit: 2}\nhats: {old: {}}\nevents: {old: {}}",
		"event_loop.stall_limit=4", "events.a.b.description=dotted", "prices.gpt-5.1={input: 1, output: 2}",
		"event_loop.required_events=x, y", "hats.new.timeout=0.5")
	sources.Files = append(sources.Files,
		hats.File{Role: hats.RoleHats, Name: "h.yml", Text: "event_loop: {max_iterations: 3, max_cost_usd: 3}\nhats: {new: {}}\nevents: {}"},
		hats.File{Role: hats.RoleUser, Name: "u.yml", Text: "version: 1\nevent_loop: {max_iterations: 1, cooldown_delay_seconds: 1.5}"})
	w := load(t, sources)
	got := settings(w)
	for key, want := range map[string]string{
		"event_loop.cooldown_delay_seconds": "1.5 from u.yml:2",
		"event_loop.max_iterations":         "3 from h.yml:1",
		"event_loop.max_cost_usd":           "2 from ralph.yml:1",
		"event_loop.stall_limit":            "4 from -c event_loop.stall_limit",
		"event_loop.required_events":        `["x","y"] from -c event_loop.required_events`,
		"hats.new.timeout":                  "0.5 from -c hats.new.timeout",
		"cli.backend":                       "auto from default",
	} {
		equal(t, got[key], want)
	}
	equal(t, []any{w.Version, len(w.Hats), w.Hat("new").Timeout}, []any{0, 1, time.Second / 2})
	equal(t, w.Topics, map[string]hats.Topic{"a.b": {Description: "dotted"}})
	equal(t, w.Prices, map[string]hats.Price{"gpt-5.1": {Input: 1, Output: 2, CachedInput: 1}})
}

func TestVersionedSettingsAloneRunThePlainLoop(t *testing.T) {
	if parse(t, "version: 1\ncli: {backend: codex}").Coordinator == nil {
		t.Error("no coordinator")
	}
}

func TestPromptFlagsBeatTheFile(t *testing.T) {
	loop := load(t, project("event_loop: {prompt: old}", "event_loop.prompt_file=new.md")).Loop
	equal(t, []string{loop.Prompt, loop.PromptFile}, []string{"", "new.md"})
	equal(t, load(t, project("version: 1\nprompt_file: old.md", "event_loop.prompt=[a] ${{ b }}")).Loop.Prompt, "[a] ${{ b }}")
}

func TestBadOverrides(t *testing.T) {
	for override, want := range map[string]string{
		"core.spec_dir=x":             `did you mean "specs_dir"?`,
		"stall_limit=1":               "it belongs at event_loop.stall_limit",
		"event_loop.max_iterations=":  "must be a whole number",
		"hats.bilder.timeout=1":       `did you mean "builder"?`,
		"prices.gpt-5.1.inptu=1":      `did you mean "input"?`,
		"params.x=1":                  "--param",
		"cli.args.x=1":                "cli.args has no keys",
		"event_loop.starting_hat=x":   "use `starting_event`",
		"hooks.events.pre.lop.start=": `did you mean "pre.loop.start"?`,
		"hats.builder.run.ok=done":    `needs "command"`,
		"prices.codex.input=1":        `needs "output"`,
	} {
		_, err := hats.Load(project("hats: {builder: {}}", override), hats.Options{})
		fails(t, err, want)
	}
}

func TestParams(t *testing.T) {
	sources := project("params: {n: 1, ok: false, s: {default: x}, names: [a], ports: [1], free: [], need: {}}")
	sources.Params = map[string]string{"n": "-3", "ok": "yes", "s": "007", "names": "b, c", "ports": "2,3", "free": `["a,b", 1]`, "need": "${{ 1 }}"}
	equal(t, load(t, sources).ParamValues(), map[string]any{
		"n": -3, "ok": true, "s": "007", "names": []any{"b", "c"}, "ports": []any{2, 3}, "free": []any{"a,b", 1}, "need": "${{ 1 }}",
	})
	sources.Params = map[string]string{"n": "many", "name": "x"}
	_, err := hats.Load(sources, hats.Options{})
	for _, want := range []string{`n must be a whole number, not "many"`, `did you mean "names"?`, "--param need=VALUE"} {
		fails(t, err, want)
	}
}

func TestSlipsWithAPlainMeaning(t *testing.T) {
	w := parse(t, `
x-base: &base {max_activations: "3", name: Base}
memories: off
core:
  scratchpad: notes.md
  guardrails:
    - Tests: keep them green
backpressure: [make lint, {name: tests, command: make test, on: a.b}]
hats:
  a:
    name: 1984
    <<: *base
    triggers: task.start, a.b, a.b
    publishes: a.b
    backend_args: --model opus
    writes: "*.{c,h}"
    scratchpad: no
    instructions: ${{ never }}
    extra_instructions: More.
`)
	h := w.Hats[0]
	equal(t, len(w.Warnings), 0)
	equal(t, []any{h.Name, h.Triggers, eval(t, h.MaxActivations, nil), eval(t, h.Writes, nil), eval(t, h.Agent.Backends[0].Args, nil)},
		[]any{"1984", []string{"task.start", "a.b"}, 3, []string{"*.{c,h}"}, []string{"--model", "opus"}})
	equal(t, eval(t, h.Agent.Instructions, nil), "${{ never }}\nMore.")
	equal(t, []any{w.Memories.Enabled, h.Agent.Scratchpad, w.Core.Guardrails},
		[]any{false, hats.Scratchpad{Path: "notes.md"}, []string{"Tests: keep them green"}})
	equal(t, w.Backpressure.Gates, []hats.Gate{
		{Name: "make lint", Command: "make lint", On: []string{"LOOP_COMPLETE"}, Timeout: 30 * time.Minute},
		{Name: "tests", Command: "make test", On: []string{"a.b"}, Timeout: 30 * time.Minute},
	})
}

// The JSON is a stored format: journals that hold it must go on loading.
func TestFrozenSourcesNeedNoFile(t *testing.T) {
	sources := project("params: {p: 1}\nhats: {a: {import: lib/a.yml, name: Mine}}", "max_iterations=3")
	sources.Args, sources.Params = []string{"-x"}, map[string]string{"p": "2"}
	first, err := hats.Load(sources, hats.Options{Import: func(string) (string, error) { return "{name: Theirs, triggers: t}", nil }})
	if err != nil {
		t.Fatal(err)
	}
	const stored = `{"files":[{"role":"project","name":"ralph.yml","text":"params: {p: 1}\nhats: {a: {import: lib/a.yml, name: Mine}}"},` +
		`{"role":"import","name":"lib/a.yml","text":"{name: Theirs, triggers: t}","importer":"ralph.yml"}],` +
		`"overrides":[{"key":"max_iterations","value":"3"}],"args":["-x"],"params":{"p":"2"}}`
	written, _ := json.Marshal(first.Sources)
	equal(t, string(written), stored)
	var thawed hats.Sources
	if err := json.Unmarshal([]byte(stored), &thawed); err != nil {
		t.Fatal(err)
	}
	again := load(t, thawed)
	equal(t, again.Settings, first.Settings)
	equal(t, []any{again.Hats[0].Name, again.Hats[0].Triggers}, []any{"Mine", []string{"t"}})
}

func FuzzParse(f *testing.F) {
	f.Add("version: 1\nparams: {n: 1}\nhats: {a: {when: params.n > 0, run: {command: ['${{ item }}'], ok: LOOP_COMPLETE}}}")
	f.Add("cli: custom\nhats: {a: &a {backend: {command: x}, fallback: [b]}, b: {<<: *a, ask: {choices: [a]}}}")
	f.Add("hooks: {events: {pre.loop.start: [{name: a}]}}\nhats: {a: {for_each: {items: [1]}, publish: x}}")
	f.Fuzz(func(t *testing.T, text string) {
		w, err := hats.Parse("f.yml", text)
		if (w == nil) == (err == nil) || err != nil && !strings.Contains(err.Error(), "f.yml:") {
			t.Errorf("workflow %v, error %v", w, err)
		}
	})
}

func BenchmarkLoad200Hats(b *testing.B) {
	text := "version: 1\nevent_loop: {completion_promise: t200}\nhats:\n"
	for i := range 200 {
		text += fmt.Sprintf("  h%d: {triggers: t%d, publishes: t%d, when: len(events) > 0, instructions: 'Do ${{ item.id }}.'}\n", i, i, i+1)
	}
	for b.Loop() {
		if _, err := hats.Parse("b.yml", text); err != nil {
			b.Fatal(err)
		}
	}
}

func TestKeysInAnotherCase(t *testing.T) {
	w := parse(t, "eventLoop: {Max-Iterations: 3}\nHats: {a: {Triggers: [go], maxActivations: 2}}")
	equal(t, []any{w.Loop.MaxIterations, fmt.Sprint(w.Hat("a").Triggers), len(w.Warnings)}, []any{3, "[go]", 5})
	equal(t, w.Warnings[1].Message, `"Max-Iterations" is read as event_loop.max_iterations; write it so`)

	w = load(t, hats.Sources{Files: []hats.File{{Role: hats.RoleHats, Name: "h.yml", Text: "CLI: {backend: codex}"}}})
	equal(t, settings(w)["cli.backend"], "auto from default")

	_, err := hats.Load(project("Version: 1\nHats: {}"), hats.Options{})
	fails(t, err, `unknown key "Hats" in the file; did you mean "hats"?`)
}

func TestCommasInAListOfTopics(t *testing.T) {
	w := parse(t, "hats: {a: {triggers: ['go, again', x.*]}}\nevent_loop:\n  required_events:\n    - a, b")
	equal(t, fmt.Sprint(w.Hat("a").Triggers), "[go again x.*]")
	equal(t, w.Loop.RequiredEvents, []string{"a", "b"})
}

func TestHintsForUnknownKeys(t *testing.T) {
	for text, want := range map[string]string{
		"hats: {a: {prompt: x}}":          `did you mean "instructions"?`,
		"hats: {a: {subscriptions: [x]}}": `did you mean "triggers"?`,
		"gates: [make]":                   "it belongs at backpressure.gates",
		"backend: codex":                  "it belongs at cli.backend",
	} {
		fails(t, parse(t, text).Warnings, want)
	}
}

func TestAPromiseFromElsewhereIsTraced(t *testing.T) {
	sources := project("completion_promise: DONE")
	sources.Files = append(sources.Files,
		hats.File{Role: hats.RoleHats, Name: "h.yml", Text: "version: 1\nhats: {a: {triggers: task.start, publish: LOOP_COMPLETE}}"})
	_, err := hats.Load(sources, hats.Options{})
	fails(t, err, "no hat publishes DONE, so no run could complete; it is the promise because of ralph.yml:1:21")
}

func TestAListOfOneForATopic(t *testing.T) {
	equal(t, parse(t, "hats: {a: {default_publishes: [done]}}").Hat("a").Agent.DefaultPublishes, "done")
	_, err := hats.Load(project("hats: {a: {default_publishes: [done, redo]}}"), hats.Options{})
	fails(t, err, "must be a topic, not a list")
}
