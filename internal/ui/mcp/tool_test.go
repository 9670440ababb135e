package mcp

import (
	"slices"
	"strings"
	"testing"
)

func TestAMistakeInTheArgumentsNamesItsCure(t *testing.T) {
	s := &server{calls: newCalls(t.Context())}
	tools := s.tools()
	for _, c := range []struct{ tool, args, want string }{
		{"run_start", `{"promt": "x"}`, `no argument "promt": did you mean "prompt"`},
		{"run_start", `{"max_iterations": "ten"}`, "max_iterations is wrong"},
		{"run_start", `{"max_cost": -1}`, "many dollars"},
		{"run_start", `{"max_iterations": 1e30}`, "cannot take that"},
		{"run_start", `{"params": {"a": "b"}}`, "NAME=VALUE"},
		{"run_start", `{"prompt": "` + strings.Repeat("x", maxArguments) + `"}`, "put a long text in a file"},
		{"run_steer", `{"text": null}`, "needs the argument text. What the run's agents should know"},
		{"run_steer", `{"cursor": "old.1"}`, "without one"},
		{"run_status", `[]`, "one JSON object"},
		// These get as far as the project, which this caller lacks.
		{"run_status", `{"id": null, "cursor": ""}`, "current folder"},
		{"run_status", `null`, "current folder"},
		{"run_status", ``, "current folder"},
	} {
		at := slices.IndexFunc(tools, func(t tool) bool { return t.Name == c.tool })
		wantError(t, errOf(s.reply(t.Context(), tools[at], []byte(c.args))), c.want)
	}
}

func TestEveryArgumentIsDescribedAndHasOneType(t *testing.T) {
	for _, tool := range new(server).tools() {
		for name, argument := range tool.input.Properties {
			if argument.Description == "" || argument.Type == "" {
				t.Errorf("%s of %s: %+v", name, tool.Name, argument)
			}
		}
	}
}
