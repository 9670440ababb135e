package ops

import (
	"slices"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/agent/backend"
	"github.com/ralph/ralph/internal/engine/jobenv"
	"github.com/ralph/ralph/internal/store/journal"
)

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
