package ops

import (
	"slices"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/agent/backend"
	"github.com/ralph/ralph/internal/engine/host"
	"github.com/ralph/ralph/internal/engine/jobenv"
	"github.com/ralph/ralph/internal/engine/preflight"
	"github.com/ralph/ralph/internal/store/journal"
)

// warnOfUnreportedQuotas names each backend that a reserve cannot bind.
func warnOfUnreportedQuotas(workflow *hats.Workflow, reserve float64, warn func(Warning)) {
	if reserve == 0 {
		return
	}
	for _, agent := range agentsOf(workflow) {
		if !agent.ReportsQuota() {
			warn(Warning{Message: agent.Name + " does not report its quota, so --reserve cannot hold for it; --until and --max-iterations can"})
		}
	}
}

// agentsOf lists once each the agent CLIs that a workflow is known to use.
func agentsOf(workflow *hats.Workflow) (agents []backend.Agent) {
	for _, h := range preflight.AgentHats(workflow) {
		for _, b := range preflight.KnownBackends(h.Agent.Backends) {
			agent, err := host.AgentFor(workflow, h.ID, b, "")
			if err == nil && !slices.ContainsFunc(agents, func(a backend.Agent) bool { return a.Name == agent.Name }) {
				agents = append(agents, agent)
			}
		}
	}
	return agents
}

// withholdTokens leaves a plain run the environment that it has always had: its
// copilot may log in with GH_TOKEN, and its gates may call gh.
func withholdTokens(workflow *hats.Workflow, flags journal.Flags, warn func(Warning)) {
	if !flags.NoTokens {
		return
	}
	jobenv.WithholdTokens()
	if jobenv.Token("GH_TOKEN")+jobenv.Token("GITHUB_TOKEN") != "" && jobenv.Token("COPILOT_GITHUB_TOKEN") == "" &&
		slices.ContainsFunc(agentsOf(workflow), func(a backend.Agent) bool { return a.Name == "copilot" }) {
		warn(Warning{Message: "copilot is not given GH_TOKEN or GITHUB_TOKEN here; if it logs in with one, set COPILOT_GITHUB_TOKEN"})
	}
}
