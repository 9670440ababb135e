package ops

import (
	"slices"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/host"
	"github.com/ralph/ralph/internal/engine/preflight"
)

// warnOfUnreportedQuotas names each backend that a reserve cannot bind.
func warnOfUnreportedQuotas(workflow *hats.Workflow, reserve float64, warn func(Warning)) {
	if reserve == 0 {
		return
	}
	var named []string
	for _, h := range append(slices.Clip(workflow.Hats), workflow.Coordinator) {
		if h == nil || h.Agent == nil {
			continue
		}
		for _, b := range preflight.KnownBackends(workflow, h) {
			agent, err := host.AgentFor(workflow, h.ID, b, "")
			if err == nil && !agent.ReportsQuota() && !slices.Contains(named, agent.Name) {
				named = append(named, agent.Name)
				warn(Warning{Message: agent.Name + " does not report its quota, so --reserve cannot hold for it; --until and --max-iterations can"})
			}
		}
	}
}
