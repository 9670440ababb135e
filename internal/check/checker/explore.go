package checker

import (
	"math"
	"slices"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/graph"
)

// A space is the states that a workflow can reach. They are found breadth
// first, so the way to each is a shortest one.
type space struct {
	sketch *Sketch
	index

	states []*state
	// transitions are in the order found; starts are those that begin a run.
	transitions, starts []*transition
	steps               Effort
	stopped             bool
}

// A state is a run that waits for one reply. A list has one item, so it never
// waits for two.
type state struct {
	number  int
	loop    *eventloop.Loop
	request eventloop.Effect
	control *control
	via     *transition
	out     []*transition
	// first marks the first state of its control, which keeps its loop.
	first bool
	// A state that is not essential is kept only because it shows facets, its
	// news, that no earlier state of its control has shown.
	essential bool
	news      []facet
}

// A transition is one step of the loop.
type transition struct {
	Step
	// from is nil at the start. to and control are nil at an ending and after a
	// refusal. to alone is nil where the state was thinned out.
	from, to *state
	control  *control
	ending   *eventloop.Ending
	// collapses lists the scopes that ended with no topic to close them.
	collapses []collapse
	refusals  []eventloop.Refused
	// refused marks an agent's move whose events the loop would not accept.
	refused bool
	// auto and guessed hold for the whole way from the start.
	auto, guessed bool
}

// A collapse is a scope's bad ending, and the last event before it.
type collapse struct {
	eventloop.Ending
	after eventloop.Published
}

func (t *transition) previous() *transition {
	if t.from == nil {
		return nil
	}
	return t.from.via
}

func explore(w *hats.Workflow, effort Effort) *space {
	s := &space{sketch: NewSketch(w), steps: effort}
	s.index = newIndex(s.sketch, graph.New(w))
	// One failed try stands for them all, and the limits of a whole run are left out.
	w = s.sketch.Workflow
	w.Loop.MaxConsecutiveFailures, w.Loop.MaxIterations, w.Loop.Cooldown, w.Backpressure.Gates = 1, math.MaxInt, 0, nil
	s.branch(eventloop.New(w), transition{}, eventloop.Started{})
	if s.sketch.Auto {
		s.branch(eventloop.New(w), transition{auto: true}, eventloop.Started{Run: hats.RunInfo{Auto: true}})
	}
	s.starts = slices.Clone(s.transitions)
	for i := 0; i < len(s.states) && !s.stopped; i++ {
		s.expand(s.states[i])
	}
	return s
}

func (s *space) expand(from *state) {
	loop := from.loop
	if !from.first {
		from.loop = nil
	}
	id, moves := s.moves(from.request)
	for _, m := range moves {
		if s.thinsOut(from) {
			return
		}
		if !from.essential && s.onlyBreaksDown(m) {
			continue
		}
		s.branch(loop, transition{Step: Step{Move: m}, from: from, auto: from.via.auto, guessed: from.via.guessed}, m.input(id))
	}
}

// branch takes one step in every way that its guards can go.
func (s *space) branch(from *eventloop.Loop, t transition, in eventloop.Input) {
	for forced := []Assumption{}; forced != nil; {
		s.stopped = s.steps <= 0
		if s.stopped {
			return
		}
		s.steps--
		forced = nextGuesses(s.step(from.Clone(), t, in, forced))
	}
}

// nextGuesses gives the first guesses of the next way to try, or nil.
func nextGuesses(made []Assumption) []Assumption {
	for i, a := range slices.Backward(made) {
		if a.Holds {
			return append(slices.Clone(made[:i]), Assumption{Condition: a.Condition})
		}
	}
	return nil
}

// step makes the forced guesses, then guesses yes, and returns all that it made.
func (s *space) step(loop *eventloop.Loop, t transition, in eventloop.Input, forced []Assumption) []Assumption {
	if request := s.take(loop, &t, in, forced); request != nil {
		s.arrive(&t, loop, request)
	}
	s.transitions = append(s.transitions, &t)
	if t.from != nil {
		t.from.out = append(t.from.out, &t)
	}
	return t.Assumed
}

// firstTurn tries a move that the search leaves out, in the agent's first turn.
func (s *space) firstTurn(m Move) *transition {
	for _, from := range s.states {
		if turn, ok := from.request.(eventloop.StartTurn); ok && turn.Hat == m.Hat {
			t := &transition{Step: Step{Move: m}, from: from, auto: from.via.auto}
			s.take(from.loop.Clone(), t, m.input(turn.ID), nil)
			return t.illustration()
		}
	}
	return nil
}

func (s *space) take(loop *eventloop.Loop, t *transition, in eventloop.Input, forced []Assumption) (request eventloop.Effect) {
	loop.SetEvaluator(s.sketch.Evaluator(func(condition string) bool {
		holds := len(t.Assumed) >= len(forced) || forced[len(t.Assumed)].Holds
		t.Assumed, t.guessed = append(t.Assumed, Assumption{condition, holds}), true
		return holds
	}))
	effects, err := loop.Step(time.Time{}, in)
	if err != nil {
		panic("checker: the loop refused a reply to its own request: " + err.Error())
	}
	return t.observe(effects)
}

// observe notes what a step did, and returns what it now waits for.
func (t *transition) observe(effects []eventloop.Effect) (request eventloop.Effect) {
	var last eventloop.Published
	for _, effect := range effects {
		switch e := effect.(type) {
		case eventloop.Published:
			t.Published, last = append(t.Published, e.Topic), e
		case eventloop.Refused:
			t.refusals = append(t.refusals, e)
			t.refused = !t.Fails && t.byAgent() && len(t.Published) == 0
			// An agent would try again, so for the search nothing follows.
			if t.refused {
				return nil
			}
		case eventloop.ItemEnded:
			if e.Ending != nil {
				t.collapses = append(t.collapses, collapse{*e.Ending, last})
			}
		case eventloop.End:
			t.ending = &e.Ending
			if !e.Reason.Final() {
				t.collapses = append(t.collapses, collapse{e.Ending, last})
			}
		case eventloop.Work, eventloop.Asked:
			request = e
		}
	}
	return request
}

func (t *transition) byAgent() bool {
	if t.from == nil {
		return false
	}
	_, turn := t.from.request.(eventloop.StartTurn)
	return turn
}

func (s *space) arrive(t *transition, loop *eventloop.Loop, request eventloop.Effect) {
	fresh := &state{number: len(s.states), loop: loop, request: request, via: t}
	t.to, t.control = s.admit(fresh, t.auto)
	if t.to == fresh {
		s.states = append(s.states, fresh)
	}
}
