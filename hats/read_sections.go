package hats

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ralph/ralph/internal/lang/yamltree"
	"github.com/ralph/ralph/schema"
)

func (l *loader) readSections(root *node) {
	w := l.w
	w.Loop = l.loop(root.Get("event_loop"))
	w.Backpressure = l.backpressure(root.Get("backpressure"))
	w.Topics = mapValues(root.Get("events"), l.topic)
	w.Core = readCore(root.Get("core"))
	w.Memories = readMemories(root.Get("memories"))
	w.Tasks = Tasks{Enabled: root.Get("tasks", "enabled").Bool()}
	w.Skills = readSkills(root.Get("skills"))
	w.Features = readFeatures(root.Get("features"))
	w.Worktree = l.worktree(root.Get("worktree"))
	w.Proof = readProof(root.Get("proof"))
	w.Forge = readForge(root.Get("forge"))
	w.Hooks = l.hooks(root.Get("hooks"))
	w.Prices = mapValues(root.Get("prices"), readPrice)
}

func (l *loader) loop(n *node) Loop {
	if persistent := n.Get("persistent"); persistent.Bool() {
		n.Set(&node{Kind: yamltree.Scalar, Pos: persistent.Pos, Text: "0", Value: 0}, "stall_limit")
	}
	if cancel := n.Get("cancellation_promise"); cancel != nil && cancel.Text == n.Get("completion_promise").Str() {
		l.errorf(cancel, "conflict", "cancellation_promise is the same as completion_promise, so no check would hold; rename it")
	}
	return Loop{
		Prompt:                 n.Get("prompt").Str(),
		PromptFile:             n.Get("prompt_file").Str(),
		StartingEvent:          n.Get("starting_event").Str(),
		ResumeEvent:            n.Get("resume_event").Str(),
		ReopenWith:             n.Get("reopen_with").Str(),
		CompletionPromise:      n.Get("completion_promise").Str(),
		CancellationPromise:    strings.TrimSpace(n.Get("cancellation_promise").Str()),
		RequiredEvents:         n.Get("required_events").Strings(),
		EnforceHatScope:        n.Get("enforce_hat_scope").Bool(),
		Persistent:             n.Get("persistent").Bool(),
		MaxIterations:          n.Get("max_iterations").Int(),
		MaxRuntime:             n.Get("max_runtime_seconds").Duration(),
		MaxCostUSD:             n.Get("max_cost_usd").Float(),
		MaxConsecutiveFailures: n.Get("max_consecutive_failures").Int(),
		StallLimit:             n.Get("stall_limit").Int(),
		RefusalLimit:           n.Get("refusal_limit").Int(),
		Cooldown:               n.Get("cooldown_delay_seconds").Duration(),
		IdleTimeout:            n.Get("idle_timeout_secs").Duration(),
		NoExtraUsage:           !n.Get("extra_usage").Bool(),
		ProviderPatience:       n.Get("provider_patience_secs").Duration(),
		ProviderBackoff:        n.Get("provider_backoff_secs").Duration(),
	}
}

func (l *loader) backpressure(n *node) Backpressure {
	b := Backpressure{Protect: l.globs(n.Get("protect"))}
	for _, gate := range n.Get("gates").List() {
		g := Gate{
			Name:    cmp.Or(gate.Get("name"), gate.Get("command")).Str(),
			Command: gate.Get("command").Str(),
			OnFail:  gate.Get("on_fail").Str(),
			On:      gate.Get("on").Strings(),
			Timeout: gate.Get("timeout").Duration(),
		}
		if len(g.On) == 0 {
			g.On = []string{l.w.Loop.CompletionPromise}
		}
		l.mentioned = append(l.mentioned, gate.Get("on").List()...)
		b.Gates = append(b.Gates, g)
	}
	return b
}

// globs checks the patterns of a list, but for those that are computed.
func (l *loader) globs(n *node) []string {
	for _, glob := range n.List() {
		if !l.hasExpression(glob) && !doublestar.ValidatePattern(glob.Text) {
			l.errorf(glob, "value", "%q is not a valid glob; close its [ or {, or put \\ before it", glob.Text)
		}
	}
	return n.Strings()
}

func (l *loader) topic(n *node) Topic {
	t := Topic{Description: n.Get("description").Str()}
	if source := n.Get("schema"); source != nil {
		var err error
		if t.Schema, err = schema.CompilePayload([]byte(render(source.Data()))); err != nil {
			l.errorf(source, "payload-schema", "not a valid JSON Schema: %v", err)
		}
	}
	return t
}

func readCore(n *node) Core {
	return Core{
		Scratchpad: Scratchpad{Enabled: n.Get("scratchpad", "enabled").Bool(), Path: n.Get("scratchpad", "path").Str()},
		SpecsDir:   n.Get("specs_dir").Str(),
		Guardrails: n.Get("guardrails").Strings(),
	}
}

func readMemories(n *node) Memories {
	filter := n.Get("filter")
	return Memories{
		Enabled: n.Get("enabled").Bool(),
		Inject:  n.Get("inject").Str(),
		Budget:  n.Get("budget").Int(),
		Filter:  MemoryFilter{Types: filter.Get("types").Strings(), Tags: filter.Get("tags").Strings(), Recent: filter.Get("recent").Int()},
	}
}

func readSkills(n *node) Skills {
	return Skills{Enabled: n.Get("enabled").Bool(), Dirs: n.Get("dirs").Strings(), Overrides: mapValues(n.Get("overrides"), readSkillOverride)}
}

func readSkillOverride(n *node) SkillOverride {
	return SkillOverride{
		Enabled:    n.Get("enabled").Bool(),
		AutoInject: n.Get("auto_inject").Bool(),
		Hats:       n.Get("hats").Strings(),
		Backends:   n.Get("backends").Strings(),
		Tags:       n.Get("tags").Strings(),
	}
}

func readFeatures(n *node) Features {
	checks := n.Get("preflight")
	return Features{
		Parallel:  n.Get("parallel").Bool(),
		AutoMerge: n.Get("auto_merge").Bool(),
		Preflight: Preflight{Enabled: checks.Get("enabled").Bool(), Strict: checks.Get("strict").Bool(), Skip: checks.Get("skip").Strings()},
	}
}

func readPrice(n *node) Price {
	return Price{
		Input:       n.Get("input").Float(),
		Output:      n.Get("output").Float(),
		CachedInput: cmp.Or(n.Get("cached_input"), n.Get("input")).Float(),
	}
}

func (l *loader) hooks(n *node) Hooks {
	return Hooks{Enabled: n.Get("enabled").Bool(), Events: mapValues(n.Get("events"), func(phase *node) []Hook {
		var hooks []Hook
		for _, item := range phase.Items {
			h := l.hook(item, n.Get("defaults"))
			if h.Name != "" && slices.ContainsFunc(hooks, func(other Hook) bool { return other.Name == h.Name }) {
				l.errorf(item.Get("name"), "hook", "this phase already has a hook named %q; rename one", h.Name)
			}
			hooks = append(hooks, h)
		}
		return hooks
	})}
}

func (l *loader) hook(n, defaults *node) Hook {
	setting := func(key string) *node { return cmp.Or(n.Get(key), defaults.Get(key)) }
	h := Hook{
		Name:           n.Get("name").Str(),
		Command:        n.Get("command").Strings(),
		OnError:        n.Get("on_error").Str(),
		SuspendMode:    setting("suspend_mode").Str(),
		Dir:            n.Get("cwd").Str(),
		Env:            stringMap(n.Get("env")),
		Timeout:        setting("timeout_seconds").Duration(),
		MaxOutputBytes: setting("max_output_bytes").Int(),
		Mutate:         n.Get("mutate", "enabled").Bool(),
		Pos:            position(n.Pos),
	}
	if mode := n.Get("suspend_mode"); mode != nil && h.OnError != "suspend" {
		l.errorf(mode, "hook", "suspend_mode needs `on_error: suspend`")
	}
	if format := n.Get("mutate", "format"); format != nil && !h.Mutate {
		l.errorf(format, "hook", "mutate.format needs `mutate.enabled: true`")
	}
	return h
}
