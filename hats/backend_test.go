package hats_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ralph/ralph/hats"
)

func TestBackendInheritance(t *testing.T) {
	const cli = "{backend: claude, command: /c, args: [-c], model: m, wrapper: [w], permissions: none, fallback: pi}"
	for _, c := range []struct{ cli, hat, override, want string }{
		{cli, "backend_args: [-h]", "", "claude /c m [-c -x -h] none [w] | pi   [] none [w]"},
		{cli, "backend: Claude-Code", "", "claude /c m [] none [w] | pi   [] none [w]"},
		{cli, "backend: codex, args: [-h]", "", "codex   [-h] none [w]"},
		{cli, "backend: {name: codex, args: [-b]}, args: [-h], model: own, wrapper: []", "", "codex  own [-b -h] none []"},
		{cli, "backend: {command: mine}, permissions: bypass", "", "custom mine  [] bypass [w]"},
		{cli, "model: own, args: [-h], fallback: [{type: codex, model: f}]", "", "claude /c own [-c -x -h] none [w] | codex  f [] none [w]"},
		{cli, "fallback: []", "cli.backend=codex", "codex   [-x] none [w]"},
		{cli, "fallback: []", "cli.backend=custom", "custom /c m [-c -x] none [w]"},
		{"{backend: custom, command: /c, args: [-c]}", "backend: custom", "", "custom /c  [-c -x] bypass []"},
		{"{backend: codex, args: [-c]}", `backend: "${{ '' }}"`, "", "codex   [-c -x] bypass []"},
		{"{backend: codex, args: [-c]}", `backend: "${{ item }}"`, "", "gemini   [] bypass []"},
		{"{backend: codex}", `backend: "${{ parent }}"`, "", "codex   [] bypass []"},
		{"{}", "backend: mine", "", "mine   [] bypass []"},
	} {
		sources := project(fmt.Sprintf(
			"version: 1\nbackends: {Mine: {command: x}}\ncli: %s\nhats: {a: {instructions: x, publishes: LOOP_COMPLETE, %s}}", c.cli, c.hat,
		), strings.Fields(c.override)...)
		sources.Args = []string{"-x"}
		env := &hats.Env{Item: "Gemini"}
		var got []string
		for _, b := range load(t, sources).Hats[0].Agent.Backends {
			got = append(got, fmt.Sprintf("%s %s %s %s %s %s",
				eval(t, b.Name, env), b.Command, eval(t, b.Model, env), eval(t, b.Args, env), b.Permissions, b.Wrapper))
		}
		equal(t, strings.Join(got, " | "), c.want)
	}
}

func TestProductsAndPackagesNameTheirBackends(t *testing.T) {
	for _, c := range []struct{ written, defined, want string }{
		{"gemini-cli", "", "gemini"},
		{"Gemini CLI", "", "gemini"},
		{"@openai/codex", "", "codex"},
		{"cursor-agent", "", "cursor"},
		{"qwen-code", "", "qwen"},
		{"gemini-cli", "Gemini-CLI: {command: x}", "gemini-cli"},
		{"gemini", "gemini-cli: {command: x}", "gemini"},
		{"claude-code", "claude-code: {command: x}", "claude"},
	} {
		w := load(t, project(fmt.Sprintf("cli: {backend: %q}\nbackends: {%s}", c.written, c.defined)))
		equal(t, fmt.Sprint(eval(t, w.Backends[0].Name, &hats.Env{})), c.want)
		if _, hidden := w.BackendDefs["gemini"]; hidden {
			t.Errorf("%+v hides the built-in gemini", c)
		}
	}
}
