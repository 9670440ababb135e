package host

import (
	"regexp"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/agent/stream"
)

// budgetLeft is 0 for a run with no limit on its cost.
func (h *Host) budgetLeft() float64 {
	if limit := h.workflow().Loop.MaxCostUSD; limit > 0 {
		return limit - h.player.Loop.Status().CostUSD
	}
	return 0
}

// rulesFor gives the user's say in how a backend's turns are judged.
func rulesFor(w *hats.Workflow, backendName string) stream.Rules {
	rules := stream.Rules{NoExtraUsage: w.Loop.NoExtraUsage}
	for _, e := range w.ProviderErrors {
		if e.Backend == "" || e.Backend == backendName {
			rules.Wordings = append(rules.Wordings, stream.Wording{Class: stream.Class(e.Class), Pattern: regexp.QuoteMeta(e.Says), Lasts: e.Lasts})
		}
	}
	return rules
}

// cappedFailure judges a turn that its CLI ended at the run's cost limit. That
// is no fault of the hat's, and a limit does not void what was handed in.
func cappedFailure(emitted []eventloop.Event) *stream.Failure {
	if len(emitted) > 0 {
		return nil
	}
	return &stream.Failure{Class: stream.Interrupted}
}

func (h *Host) spendingNotices(t endedTurn) (notices []string) {
	if t.Capped {
		notices = append(notices, t.agent.Name+" ended the turn at the cost limit")
	}
	if t.Quota.Extra && !h.payingExtra && !h.workflow().Loop.NoExtraUsage {
		h.payingExtra = true
		notices = append(notices, t.agent.Name+"'s subscription is spent, and turns are now billed as extra usage; `event_loop.extra_usage: false` waits instead")
	}
	return notices
}
