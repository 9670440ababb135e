package mcp

import (
	"slices"
	"strconv"

	"github.com/ralph/ralph/internal/ops"
)

// settings pick a workflow and its limits. What is left out is as the project has it.
type settings struct {
	Workflow      string   `json:"workflow,omitempty" jsonschema:"The workflow: a file, or builtin:NAME for a stock one, which 'ralph workflows' lists (-H). Default: the project's, or else one agent in a loop."`
	Params        []string `json:"params,omitempty" jsonschema:"The workflow's parameters, each as NAME=VALUE (--param)."`
	Configs       []string `json:"configs,omitempty" jsonschema:"A settings file in place of ralph.yml, and single settings as KEY=VALUE (-c)."`
	Backend       string   `json:"backend,omitempty" jsonschema:"The agent CLI that does the work, such as claude, codex or gemini (-b)."`
	MaxIterations *int     `json:"max_iterations,omitempty" jsonschema:"The most agent turns in the whole run (--max-iterations)."`
	MaxRuntime    string   `json:"max_runtime,omitempty" jsonschema:"Start no turn after this much work, such as 90m or 8h (--max-runtime)."`
	MaxCost       *float64 `json:"max_cost,omitempty" jsonschema:"Start no turn once this many dollars are spent in the whole run (--max-cost)."`
}

// work says what a new run is to do, and where.
type work struct {
	Prompt     string `json:"prompt,omitempty" jsonschema:"What is to be done, in full: the run's agent sees nothing of your conversation (-p)."`
	PromptFile string `json:"prompt_file,omitempty" jsonschema:"In place of prompt, a spec or a plan, by its path from the project's folder (-P). With neither, the project's own is used, such as PROMPT.md."`
	Branch     string `json:"branch,omitempty" jsonschema:"The branch to work on, which is made if need be (--branch). Default: the current one."`
}

func (s settings) config() ops.Config {
	configs := slices.Clone(s.Configs)
	set := func(key, value string) {
		if value != "" {
			configs = append(configs, key+"="+value)
		}
	}
	set("cli.backend", s.Backend)
	set("event_loop.max_runtime_seconds", s.MaxRuntime)
	if s.MaxIterations != nil {
		set("event_loop.max_iterations", strconv.Itoa(*s.MaxIterations))
	}
	if s.MaxCost != nil {
		set("event_loop.max_cost_usd", strconv.FormatFloat(*s.MaxCost, 'f', -1, 64))
	}
	return ops.Config{Workflow: s.Workflow, Params: s.Params, Configs: configs}
}

// flags says the same to a command.
func (s settings) flags() []string {
	c := s.config()
	return slices.Concat(flag("hats", c.Workflow), flag("param", c.Params...), flag("config", c.Configs...))
}
