package cases

import (
	"fmt"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/check/checker"
)

// FromReport gives a case for the shortest run, and for each finding with a trace.
func FromReport(w *hats.Workflow, report *checker.Report) (drafts []*Draft) {
	if report.Shortest != nil {
		drafts = append(drafts, fromTrace(w, "the shortest run", report.Shortest))
	}
	for _, f := range report.Findings {
		if f.Trace != nil {
			drafts = append(drafts, fromTrace(w, fmt.Sprintf("%s at %s", f.Rule, f.Pos), f.Trace))
		}
	}
	return drafts
}

// fromTrace gives a case that replays a checker's trace. A trace has no
// payloads, so if the workflow needs them the case runs as a sketch.
func fromTrace(w *hats.Workflow, name string, trace *checker.Trace) *Draft {
	d := &Draft{Name: name, settings: flagsOf(&w.Sources)}
	if trace.Auto {
		d.Auto = &trace.Auto
	}
	assumed, turns := []string{}, 0
	for _, s := range trace.Steps {
		if s.Hat != "" {
			turns += d.addMove(w, s.Move)
		}
		for _, a := range s.Assumed {
			assumed = append(assumed, a.String())
		}
		d.Expect.Trace = append(d.Expect.Trace, s.Published...)
	}
	if turns >= w.Loop.MaxIterations {
		d.Set["event_loop.max_iterations"] = fmt.Sprint(turns + 1)
	}
	d.endAs(trace.Ending)
	if !d.Passes(w) {
		d.Assume = &assumed
	}
	return d
}

// addMove returns the number of agent turns that it adds.
func (d *Draft) addMove(w *hats.Workflow, m checker.Move) (turns int) {
	reply := draftReply{Exit: m.Exit}
	switch agent := w.Hat(m.Hat).Agent != nil; {
	case m.Answer && agent:
		reply.Response = someAnswer
	case m.Answer:
		reply.Choice = m.Topics[0]
	case m.Fails && agent:
		reply.Fail, reply.Times, turns = "it failed", w.Loop.MaxConsecutiveFailures, w.Loop.MaxConsecutiveFailures
	case m.Fails:
		reply.Fail = "it could not run"
	case agent:
		turns = 1
		for _, topic := range m.Topics {
			reply.Emit = append(reply.Emit, topic)
		}
	case topicOf(w.Hat(m.Hat), m.Exit) != "":
		d.add(m.Hat, topicOf(w.Hat(m.Hat), m.Exit))
		return 0
	}
	d.add(m.Hat, reply)
	return turns
}
