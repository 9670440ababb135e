package checker

import (
	"maps"
	"slices"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/lang/graph"
	"github.com/ralph/ralph/internal/text/lists"
)

// A Move is one thing that an agent, a command or a person can do.
type Move struct {
	Hat string `json:"hat,omitempty"`
	// Topics are what an agent emits, or the one choice of a person.
	Topics []string `json:"topics,omitempty"`
	Silent bool     `json:"silent,omitempty"`
	Exit   int      `json:"exit,omitempty"`
	// Fails marks an agent that fails every try, or a command that cannot run.
	Fails bool `json:"fails,omitempty"`
	// Answer marks a person's move.
	Answer bool `json:"answer,omitempty"`
}

// input turns a move into the reply to a job or a question.
func (m Move) input(id int) eventloop.Input {
	if m.Answer {
		return eventloop.Answer{Question: id, Choice: append(slices.Clip(m.Topics), "")[0], Text: "an answer"}
	}
	f := eventloop.Finished{Job: id, Exit: m.Exit, Changed: true}
	if m.Fails {
		f.Failure = "it failed"
	}
	for _, topic := range m.Topics {
		f.Events = append(f.Events, eventloop.Event{Topic: topic})
	}
	return f
}

// moves lists the replies to an effect, with the id that they must quote.
func (s *space) moves(request eventloop.Effect) (id int, moves []Move) {
	switch r := request.(type) {
	case eventloop.StartTurn:
		return r.ID, s.agentMoves(r.Permit)
	case eventloop.RunCommand:
		return r.ID, s.commandMoves(r.Hat)
	case eventloop.Asked:
		for _, choice := range r.Choices {
			moves = append(moves, Move{Hat: r.Hat, Topics: []string{choice.Topic}, Answer: true})
		}
		if len(moves) == 0 {
			moves = []Move{{Hat: r.Hat, Answer: true}}
		}
		return r.ID, moves
	}
	return 0, nil
}

func (s *space) agentMoves(permit eventloop.Permit) (moves []Move) {
	w := s.sketch.Workflow
	topics := s.worthEmitting(permit)
	// A required topic that wakes nobody can only go along with another.
	along := lists.Filter(w.Loop.RequiredEvents, func(topic string) bool { return permit.Check(topic) == nil })
	for _, topic := range topics {
		moves = append(moves, Move{Hat: permit.Hat, Topics: []string{topic}})
		others := slices.DeleteFunc(slices.Clone(along), func(other string) bool {
			return other == topic || topic != w.Loop.CompletionPromise && s.wakes(permit.Hat, other)
		})
		if len(others) > 0 {
			moves = append(moves, Move{Hat: permit.Hat, Topics: append(others, topic)})
		}
	}
	// Silence with a default is the same as emitting it.
	if len(topics) == 0 || w.Coordinator != nil && !s.hasWayOn(permit.Hat, topics) {
		moves = append(moves, Move{Hat: permit.Hat, Silent: true})
	}
	return append(moves, Move{Hat: permit.Hat, Fails: true})
}

// worthEmitting leaves out the topics that would only wake the coordinator, if
// the hat has better ones.
func (s *space) worthEmitting(permit eventloop.Permit) []string {
	topics, n := graph.Concrete(s.sketch.Workflow, permit.Topics), s.graph.Node(permit.Hat)
	if n == nil {
		return topics
	}
	if s.hasWayOn(n.ID, topics) {
		topics = slices.DeleteFunc(topics, func(topic string) bool {
			return slices.Contains(n.Out, graph.Edge{From: n.ID, Topic: topic, Kind: graph.Coordinated})
		})
	}
	if s.wakes(n.ID, eventloop.TopicResponse) {
		topics = append(topics, eventloop.TopicQuestion)
	}
	return topics
}

// hasWayOn reports that a hat owns the promise, or can wake another.
func (s *space) hasWayOn(hat string, topics []string) bool {
	n := s.graph.Node(hat)
	return n != nil && slices.Contains(n.Agent.Publishes, s.sketch.Workflow.Loop.CompletionPromise) ||
		slices.ContainsFunc(topics, func(topic string) bool { return s.wakes(hat, topic) })
}

// wakes reports that a hat's topic is taken by a hat, or ends an item.
func (s *space) wakes(hat, topic string) bool {
	n := s.graph.Node(hat)
	return n != nil && slices.ContainsFunc(n.Out, func(e graph.Edge) bool { return e.Topic == topic && e.To != "" })
}

// onlyBreaksDown reports a failure that no hat takes. It ends its scope whatever the counters say.
func (s *space) onlyBreaksDown(m Move) bool {
	fails := m.Fails
	if m.Exit != 0 {
		run := s.graph.Node(m.Hat).Run
		fails = run.Fail == "" && run.Exits[m.Exit] == ""
	}
	return fails && !s.wakes(m.Hat, m.Hat+".failed")
}

func (s *space) commandMoves(hat string) (moves []Move) {
	run := s.graph.Node(hat).Run
	statuses := slices.Sorted(maps.Keys(run.Exits))
	other := 1
	for slices.Contains(statuses, other) {
		other++
	}
	for _, status := range slices.Compact(slices.Concat([]int{0}, statuses, []int{other})) {
		moves = append(moves, Move{Hat: hat, Exit: status})
	}
	if run.Fail != "" {
		moves = append(moves, Move{Hat: hat, Fails: true})
	}
	return moves
}
