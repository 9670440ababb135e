package preflight

import (
	"fmt"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/agent/backend"
	"github.com/ralph/ralph/internal/engine/host"
)

// A use is one way in which the workflow calls an agent CLI.
type use struct {
	hat     string
	backend eventloop.Backend
	agent   backend.Agent
	// severity is the verdict if this use fails: Warn, if the run could do without it.
	severity Verdict
}

func (u use) label() string { return strings.TrimSuffix(u.agent.Name+"/"+u.agent.Model, "/") }

// anchored returns the backend with its programs' paths made absolute, so that
// they are found from the scratch copy.
func (u use) anchored() eventloop.Backend {
	b := u.backend
	b.Command, b.Wrapper = u.agent.Located()
	return b
}

// usesOf lists the distinct command lines, each with the first hat that has it.
func usesOf(s Subject) (uses []use) {
	w, seen := s.Workflow, map[string]int{}
	for _, h := range AgentHats(w) {
		for i, b := range KnownBackends(h.Agent.Backends) {
			agent, err := host.AgentFor(w, h.ID, b, s.Workspace.Home())
			agent.DisallowedTools = nil
			argv, argvErr := agent.Argv()
			if err != nil || argvErr != nil {
				continue // the backend check has said why
			}
			key := fmt.Sprintf("%s %q", agent.Name, argv)
			if _, known := seen[key]; !known {
				seen[key], uses = len(uses), append(uses, use{hat: h.ID, backend: b, agent: agent, severity: Warn})
			}
			if i == 0 && needed(w, h) {
				uses[seen[key]].severity = Fail
			}
		}
	}
	return uses
}
