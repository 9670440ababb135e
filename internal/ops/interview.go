package ops

import (
	"errors"

	"github.com/ralph/ralph/internal/agent/backend"
	"github.com/ralph/ralph/internal/engine/preflight"
)

// Interviewer returns the agent CLI with which a person drafts requirements:
// the command, if one is given, or else the configured one.
func (c Caller) Interviewer(cfg Config, command []string, chose func(notice string)) (backend.Agent, error) {
	agent := backend.Agent{Root: c.Dir}
	w, err := c.here()
	if err != nil {
		return agent, err
	}
	if err := c.permit("draft requirements", w); err != nil {
		return agent, err
	}
	if len(command) > 0 {
		agent.Name, agent.Command, agent.Args = backend.Custom, command[0], command[1:]
		return agent, nil
	}
	workflow, err := c.Inspect(cfg, chose)
	if err != nil {
		return agent, err
	}
	known := preflight.KnownBackends(workflow.Backends)
	if len(known) == 0 {
		return agent, errors.New("cli.backend depends on the run; name an agent CLI with -b")
	}
	b := known[0]
	agent.Model, agent.Args, agent.Launch, agent.Defined = b.Model, b.Args, b.Launch, workflow.BackendDefs
	agent.Name, err = backend.Resolve(workflow, b.Name)
	return agent, err
}
