package mcp

import (
	"slices"
	"strconv"

	"github.com/ralph/ralph/internal/lang/config"
	"github.com/ralph/ralph/internal/ops"
)

// settings pick a workflow and its limits. What is left out is as the project has it.
type settings struct {
	Workflow      string   `json:"workflow,omitempty" jsonschema:"The workflow: a file, or builtin:NAME for a stock one (-H). builtin:greenfield plans, builds, proves and reviews a spec, and 'ralph workflows' lists the rest. Default: the project's, or else one agent in a loop."`
	Params        []string `json:"params,omitempty" jsonschema:"The workflow's parameters, each as NAME=VALUE (--param)."`
	Configs       []string `json:"configs,omitempty" jsonschema:"A settings file in place of ralph.yml, and single settings as KEY=VALUE (-c)."`
	Backend       string   `json:"backend,omitempty" jsonschema:"The agent CLI that does the work, such as claude, codex or gemini (--backend, -b)."`
	MaxIterations *int     `json:"max_iterations,omitempty" jsonschema:"The most agent turns in the whole run (--max-iterations)."`
	MaxRuntime    string   `json:"max_runtime,omitempty" jsonschema:"Start no turn after this much work, such as 90m or 8h (--max-runtime)."`
	MaxCost       *float64 `json:"max_cost,omitempty" jsonschema:"Start no turn once this many dollars are spent in the whole run (--max-cost)."`
}

func (s settings) config() ops.Config {
	c := ops.Config{Workflow: s.Workflow, Params: s.Params, Configs: s.Configs}
	set := func(flag config.Flag, value string) {
		if value != "" {
			c.Overrides = append(c.Overrides, flag.Set(value))
		}
	}
	set(config.BackendFlag, s.Backend)
	set(config.MaxRuntimeFlag, s.MaxRuntime)
	if s.MaxIterations != nil {
		set(config.MaxIterationsFlag, strconv.Itoa(*s.MaxIterations))
	}
	if s.MaxCost != nil {
		set(config.MaxCostFlag, strconv.FormatFloat(*s.MaxCost, 'f', -1, 64))
	}
	return c
}

// flags says the same to a command.
func (s settings) flags() []string {
	words := slices.Concat(flag("hats", s.Workflow), flag("param", s.Params...), flag("config", s.Configs...))
	for _, o := range s.config().Overrides {
		words = append(words, o.Origin+"="+o.Value)
	}
	return words
}
