package hats

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/lang/grammar"
	"github.com/ralph/ralph/internal/lang/yamltree"
	"github.com/ralph/ralph/internal/text/phrase"
)

const (
	autoBackend   = "auto"
	customBackend = "custom"
)

// BuiltinBackends lists the backend names that need no definition.
func BuiltinBackends() []string {
	return []string{
		autoBackend, customBackend, "script", "claude", "codex", "gemini", "opencode", "copilot",
		"qwen", "pi", "acp", "kiro", "kiro-acp", "amp", "forge", "roo", "cursor",
	}
}

// backendName gives the one spelling of a backend's name. A backend of the
// user's own keeps its name, though that be another name of a built-in one.
func (l *loader) backendName(written string) string {
	name := strings.ToLower(strings.TrimSpace(written))
	for defined := range l.w.tree.Get("backends").All() {
		// A definition of claude-code is one of claude, in stored runs too.
		if strings.EqualFold(strings.TrimSpace(defined.Text), name) && name != "claude-code" {
			return name
		}
	}
	return grammar.BackendName(name)
}

func (l *loader) readBackends(root *node) {
	w := l.w
	w.BackendDefs = map[string]BackendDef{}
	for name, n := range root.Get("backends").All() {
		w.BackendDefs[l.backendName(name.Text)] = readBackendDef(n)
	}
	for _, name := range root.Get("agent_priority").List() {
		w.AgentPriority = append(w.AgentPriority, l.knownBackend(name, name.Text))
	}
	for name, n := range root.Get("adapters").All() {
		if !n.Get("enabled").Bool() {
			w.DisabledBackends = append(w.DisabledBackends, l.knownBackend(name, name.Text))
		}
	}
	for _, n := range root.Get("provider_errors").List() {
		w.ProviderErrors = append(w.ProviderErrors, l.providerError(n))
	}
	w.Backends = l.backends(nil)
	l.readParamBackends(root.Get("params"))
}

func readBackendDef(n *node) BackendDef {
	return BackendDef{
		Command:    n.Get("command").Str(),
		Args:       n.Get("args").Strings(),
		PromptMode: n.Get("prompt_mode").Str(),
		PromptFlag: n.Get("prompt_flag").Str(),
		Output:     n.Get("output").Str(),
		ModelFlag:  n.Get("model_flag").Str(),
		Env:        stringMap(n.Get("env")),
	}
}

func (l *loader) providerError(n *node) ProviderError {
	says := strings.TrimSpace(n.Get("says").Str())
	if says == "" {
		l.errorf(n, "value", "`says` is empty, which every error would match; give some of the error's words")
	}
	return ProviderError{
		Says: says, Class: n.Get("class").Str(), Lasts: n.Get("lasts").Duration(),
		Backend: l.knownBackend(n.Get("backend"), n.Get("backend").Str()),
	}
}

func (l *loader) knownBackend(at *node, written string) string {
	name := l.backendName(written)
	known := slices.Concat(l.options.Backends, slices.Sorted(maps.Keys(l.w.BackendDefs)))
	if name != "" && l.options.Backends != nil && !slices.Contains(known, name) {
		l.errorf(at, "backend", "unknown backend %q; %s", written, phrase.Hint(name, known))
	}
	return name
}

// backends gives a hat's backend and then its fallbacks. For a nil hat they
// are those of the `cli` section.
func (l *loader) backends(hat *node) []Backend {
	first, global := l.backend(hat.Get("backend"), hat, hat.Get("model"), hat.Get("backend_args"))
	if !global && !first.Name.Static && len(hat.Get("backend").Keys()) == 1 {
		inherited, _ := l.backend(nil, hat, hat.Get("model"), hat.Get("backend_args"))
		first.Global = &inherited
	}
	fallbacks := hat.Get("fallback")
	if fallbacks == nil && global {
		fallbacks = l.w.tree.Get("cli", "fallback")
	}
	all := []Backend{first}
	for _, n := range fallbacks.List() {
		b, _ := l.backend(n, hat, nil, nil)
		all = append(all, b)
	}
	return all
}

// backend merges what a hat says of a backend with the `cli` section, and
// reports whether it is that section's backend. Any of the nodes may be nil.
func (l *loader) backend(own, hat, model, moreArgs *node) (b Backend, global bool) {
	cli := l.w.tree.Get("cli")
	name, named := l.backendChoice(own)
	global = !named || name.Static && name.text() == l.globalBackend().text()
	// The settings of one CLI never reach another.
	var base *node
	if global && (!named || own.Get("command") == nil) {
		base = cli
	}
	particular := func(key string) string { return cmp.Or(own.Get(key), base.Get(key)).Str() }
	shared := func(key string) *node { return cmp.Or(own.Get(key), hat.Get(key), cli.Get(key)) }

	args := slices.Concat(own.Get("args").List(), moreArgs.List())
	if base != nil && (!named || name.text() == customBackend) {
		args = slices.Concat(l.globalArgs(), args)
	}
	b = Backend{
		Name:  name,
		Model: cmp.Or(l.template(cmp.Or(own.Get("model"), model, base.Get("model")), Text), constant("", name.Pos)),
		Args:  l.template(&node{Kind: yamltree.List, Pos: name.Pos.inTree(), Items: args}, Words),
		Launch: Launch{
			Command: particular("command"), PromptMode: particular("prompt_mode"), PromptFlag: particular("prompt_flag"),
			Profile: own.Get("agent").Str(), Permissions: shared("permissions").Str(),
			Script: shared("script").Str(), Wrapper: shared("wrapper").Strings(),
		},
	}
	if name.text() == customBackend && b.Command == "" {
		l.report(Error, name.Pos.inTree(), "backend", "the custom backend needs a command; set cli.command")
	}
	return b, global
}

func (l *loader) globalArgs() []*node {
	args := slices.Clone(l.w.tree.Get("cli", "args").List())
	for _, arg := range l.w.Sources.Args {
		args = append(args, yamltree.String(arg, yamltree.Position{File: "--"}))
	}
	return args
}

func (l *loader) globalBackend() *Expr {
	auto := constant(autoBackend, Position{})
	return cmp.Or(l.nameExpr(l.w.tree.Get("cli", "backend"), auto), auto)
}

// backendChoice gives the name of a backend, and whether the hat chose it.
func (l *loader) backendChoice(own *node) (name *Expr, named bool) {
	global := l.globalBackend()
	if name := l.nameExpr(own.Get("type"), global); name != nil {
		return name, true
	}
	if command := own.Get("command"); command != nil {
		return constant(customBackend, position(command.Pos)), true
	}
	return global, false
}

// nameExpr compiles a backend's name. An empty name is no choice: nil if that
// is known now, else whatever the other expression gives.
func (l *loader) nameExpr(n *node, otherwise *Expr) *Expr {
	written := l.template(n, Text)
	switch {
	case written == nil, written.Static && l.backendName(written.text()) == "":
		return nil
	case written.Static:
		return constant(l.knownBackend(n, written.text()), written.Pos)
	}
	name := *written
	name.eval = func(env *Env) (any, error) {
		value, err := written.Eval(env)
		if err != nil {
			return nil, err
		}
		if chosen := l.backendName(value.(string)); chosen != "" {
			return chosen, nil
		}
		return otherwise.Eval(env)
	}
	return &name
}
