// Package checker finds a workflow's mistakes without running it. It reads the
// wiring from the graph, and searches the states of the real step for the rest.
package checker

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ralph/ralph/hats"
)

// An Effort is how many steps the search may take. Errors never depend on it.
type Effort int

// Quick is for the start of a run, and Thorough for a check that was asked for.
const (
	Quick    Effort = 400
	Thorough Effort = 15000
)

// The names of the rules.
const (
	ruleNoCompletion = "no-completion"
	ruleUnreachable  = "unreachable-hat"
	ruleUnpublished  = "unpublished-trigger"
	ruleUntaken      = "untaken-topic"
	ruleDeadEnd      = "dead-end"
	ruleCycle        = "endless-cycle"
	ruleStarved      = "starved-hat"
	ruleIterations   = "max-iterations"
	ruleSilence      = "silent-approval"
	ruleRequired     = "required-events"
)

// Check examines a workflow.
func Check(w *hats.Workflow, effort Effort) *Report {
	c := &checker{w: w, space: explore(w, effort), Report: &Report{MaxIterations: w.Loop.MaxIterations}}
	c.States, c.StoppedShort = len(c.states), c.stopped
	for _, rule := range []func(){
		c.completion, c.turns, c.triggers, c.untaken, c.silence, c.deadEnds, c.cycles, c.budgets, c.required, c.assumptions,
	} {
		rule()
	}
	slices.SortStableFunc(c.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Pos.File, b.Pos.File), a.Pos.Line-b.Pos.Line, a.Pos.Column-b.Pos.Column)
	})
	return c.Report
}

type checker struct {
	w *hats.Workflow
	*space
	*Report
}

// warn adds a finding, unless its rule has one at that place about the same subject.
func (c *checker) warn(rule, subject string, pos hats.Position, via *transition, format string, args ...any) {
	f := Finding{Diagnostic: c.w.Diagnose(hats.Warning, rule, pos, fmt.Sprintf(format, args...)), subject: subject}
	at := slices.IndexFunc(c.Findings, func(old Finding) bool { return old.Rule == rule && old.subject == subject })
	if at >= 0 && (via == nil || via.guessed || !c.Findings[at].Possible) {
		return
	}
	if via != nil {
		f.Trace, f.Possible = via.trace(), via.guessed
	}
	if f.Possible {
		f.Message = "possible, if guards go as traced: " + f.Message
	}
	if at >= 0 {
		c.Findings[at] = f
	} else {
		c.Findings = append(c.Findings, f)
	}
}

// locate finds a topic in a hat's definition.
func (c *checker) locate(id, topic string) hats.Position {
	h := c.w.Hat(id)
	at := func(path ...string) hats.Position { return c.w.Locate(append([]string{"hats", id}, path...)...) }
	switch {
	case h == nil:
		return c.w.Locate("event_loop", "starting_event")
	case h.Agent != nil && !slices.Contains(h.Agent.Publishes, topic) && topic == h.Agent.DefaultPublishes:
		return at("default_publishes")
	case h.Agent != nil:
		return at("publishes", topic)
	case h.Run != nil && topic == h.Run.OK:
		return at("run", "ok")
	case h.Run != nil && topic == h.Run.Fail:
		return at("run", "fail")
	case h.Ask != nil:
		return at("ask", "choices", topic)
	case h.ForEach != nil && topic == h.ForEach.Start:
		return at("for_each", "start")
	case h.ForEach != nil:
		return at("for_each", "done")
	}
	return at(c.graph.Node(id).Body())
}

func (c *checker) assumptions() {
	some := func(has func(*hats.Hat) bool) bool { return slices.ContainsFunc(c.w.Hats, has) }
	assume := func(relevant bool, text string) {
		if relevant {
			c.Assumptions = append(c.Assumptions, text)
		}
	}
	assume(true, "an agent emits one of its topics a turn, or fails every try")
	assume(len(c.w.Params) > 0, "params have the values given")
	assume(len(c.w.Backpressure.Gates) > 0, "gates pass")
	assume(c.w.Coordinator != nil && len(c.w.Hats) > 0, "the coordinator is woken only by a hat that has no other way on")
	assume(some(func(h *hats.Hat) bool { return h.When != nil && !h.When.Static }),
		"a guard on a payload, an item or what is installed can go either way at each step")
	assume(some(func(h *hats.Hat) bool { return h.ForEach != nil }), "one item stands for all of a list")
	assume(c.thinned, "budgets and times() run out one at a time, not in every combination")
}
