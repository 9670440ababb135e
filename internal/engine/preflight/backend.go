package preflight

import (
	"slices"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/agent/backend"
	"github.com/ralph/ralph/internal/engine/host"
	"github.com/ralph/ralph/internal/lang/config"
	"github.com/ralph/ralph/internal/text/lists"
)

// checkBackends fails when a hat that the run needs has no CLI to run on.
func checkBackends(s Subject, r *CheckResult) {
	w := s.Workflow
	checkNamedBackends(s, r)
	for _, h := range AgentHats(w) {
		var faults []error
		for _, b := range KnownBackends(h.Agent.Backends) {
			warnings, err := checkBackend(s, h, b)
			if err != nil {
				faults = append(faults, err)
			}
			for _, warning := range warnings {
				r.say(Warn, "%s", warning)
			}
		}
		for _, fault := range faults {
			switch {
			case len(faults) == len(h.Agent.Backends) && needed(w, h):
				r.say(Fail, "%v", fault)
			case h != w.Coordinator:
				r.say(Warn, "%v", fault)
			}
		}
	}
}

// checkNamedBackends fails when a parameter asks for a CLI that is not there.
func checkNamedBackends(s Subject, r *CheckResult) {
	for _, p := range s.Workflow.Params {
		for _, name := range p.Backends {
			if backend.Missing(name) && !ownsProgram(s.Workflow, name) {
				r.say(Fail, "the parameter %s names %s, which is not installed; install it, or leave it out", p.Name, name)
			}
		}
	}
}

// ownsProgram reports whether the configuration says how a backend is started. If
// so, looking for its usual program on PATH would prove nothing.
func ownsProgram(w *hats.Workflow, name string) bool {
	_, defined := w.BackendDefs[name]
	cli := w.Backends[0]
	return defined || len(cli.Wrapper) > 0 || cli.Command != "" && config.Static[string](cli.Name) == name
}

// needed reports whether the run cannot do without a hat.
func needed(w *hats.Workflow, h *hats.Hat) bool {
	return h.When == nil && !h.Agent.FailOnTrouble && (h != w.Coordinator || len(w.Hats) == 0)
}

func checkBackend(s Subject, h *hats.Hat, b eventloop.Backend) ([]string, error) {
	agent, err := host.AgentFor(s.Workflow, h.ID, b, s.Workspace.Home())
	if err != nil {
		return nil, err
	}
	return backend.Check(s.Workflow, agent)
}

// KnownBackends returns those that depend on no event or item, and so are known before the run.
func KnownBackends(all []hats.Backend) (known []eventloop.Backend) {
	for _, b := range all {
		if name := config.Static[string](b.Name); name != "" {
			known = append(known, eventloop.Backend{Name: name, Model: config.Static[string](b.Model), Args: config.Static[[]string](b.Args), Launch: b.Launch})
		}
	}
	return known
}

// AgentHats lists the hats that an agent wears, the coordinator too.
func AgentHats(w *hats.Workflow) []*hats.Hat {
	return lists.Filter(append(slices.Clip(w.Hats), w.Coordinator), func(h *hats.Hat) bool { return h != nil && h.Agent != nil })
}
