package checker

import (
	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
)

// A Sketch evaluates the expressions that steer a run, without any payload.
// What depends only on params, topics, --auto and times() is really computed.
// Each other condition is put to the caller as a question. A list has at most one item.
type Sketch struct {
	// Workflow is the original, less its payload schemas.
	Workflow *hats.Workflow
	// Counts says which topics the steering expressions count.
	Counts map[string]TopicCount
	// Auto reports that one of them looks at run.auto.
	Auto bool

	original *hats.Workflow
	rules    map[*hats.Expr]rule
}

// A TopicCount is a topic that expressions ask times() about.
type TopicCount struct {
	// Enough is the number beyond which they see no difference.
	Enough int
	// Hats are those that ask.
	Hats []string
}

// A rule gives the value of one expression.
type rule func(*guess, *hats.Env) (any, error)

// NewSketch studies a workflow.
func NewSketch(w *hats.Workflow) *Sketch {
	plain := *w
	plain.Topics = nil
	s := &Sketch{Workflow: &plain, Counts: map[string]TopicCount{}, original: w, rules: map[*hats.Expr]rule{}}
	for _, h := range w.Hats {
		s.guard(h)
		s.number(h, h.MaxActivations, unlimited)
		if h.Ask != nil {
			for _, choice := range h.Ask.Choices {
				for _, grant := range choice.Grant {
					s.number(h, grant, 1)
				}
			}
		}
		if h.ForEach != nil {
			s.list(h.ForEach)
		}
	}
	return s
}

const unlimited = -1

// Evaluator returns an evaluator for one step of the loop. It asks decide
// whatever it cannot work out, but nothing that earlier answers settle.
func (s *Sketch) Evaluator(decide func(condition string) bool) eventloop.Evaluator {
	g := &guess{decide: decide, workflow: s.original}
	return func(e *hats.Expr, env *hats.Env) (any, error) {
		if steer, ok := s.rules[e]; ok {
			return steer(g, env)
		}
		if e.Static {
			return e.Eval(env)
		}
		return standIns[e.Kind], nil
	}
}

var standIns = map[hats.Kind]any{hats.Text: "item", hats.Bool: false, hats.Int: 1, hats.Words: []string{}}

func exactly(e *hats.Expr) rule {
	return func(_ *guess, env *hats.Env) (any, error) { return e.Eval(env) }
}

func (s *Sketch) guard(h *hats.Hat) {
	if h.When == nil || h.When.Static {
		return
	}
	node := s.study(h, h.When)
	if known(node) {
		s.rules[h.When] = exactly(h.When)
		return
	}
	holds := conditionOf(node)
	s.rules[h.When] = func(g *guess, env *hats.Env) (any, error) { return holds(g, env), nil }
}

func (s *Sketch) number(h *hats.Hat, e *hats.Expr, otherwise int) {
	switch {
	case e == nil || e.Static:
	case known(s.study(h, e)):
		s.rules[e] = exactly(e)
	default:
		s.rules[e] = func(*guess, *hats.Env) (any, error) { return otherwise, nil }
	}
}

func (s *Sketch) list(each *hats.ForEach) {
	if each.Isolate != nil {
		// Merges pass, as gates do, so a worktree makes no difference.
		s.rules[each.Isolate] = func(*guess, *hats.Env) (any, error) { return false, nil }
	}
	length, fixed := itemCount(each)
	s.rules[each.Items] = func(g *guess, _ *hats.Env) (any, error) {
		if fixed && length == 0 || !fixed && each.AllowEmpty && !g.decide("there are items for "+each.Start) {
			return []any{}, nil
		}
		return []any{"item"}, nil
	}
}

// itemCount gives the number of a for_each's items, if the file fixes it.
func itemCount(each *hats.ForEach) (n int, fixed bool) {
	if !each.Items.Static {
		return 0, false
	}
	value, _ := each.Items.Eval(nil)
	items, _ := value.([]any)
	return len(items), true
}
