package history

import (
	"slices"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
)

// A Story is what has happened in a run, in order. Give its Add to Load or
// Follow. Later steps change its jobs, items and questions in place, so read
// it on the goroutine that adds to it.
type Story struct {
	// Keep, if above 0, bounds Jobs, Events and Questions: at least so many of
	// the newest stay, and fewer than twice as many, besides any that are open.
	Keep int

	Subject   Subject
	Began     time.Time
	Jobs      []*Job
	Events    []Event
	Questions []*Question
	// Items are those of the top scope. Each holds the ones within it.
	Items []*Item
	// JobCount and EventCount include what Keep has dropped.
	JobCount, EventCount int

	iteration int
	running   map[int]*Job
	// latest is the last turn or command of each open scope.
	latest map[string]*Job
	scopes map[string]*Item
	listed map[itemName]*Item
	wait   *eventloop.Wait
}

// An Event is one that the run accepted.
type Event struct {
	eventloop.Published
	At time.Time
	// Iteration is that of the last turn to have ended.
	Iteration int
}

// A Question is one that was put to a person, or answered for them.
type Question struct {
	eventloop.Question
	// Answer is nil while the question is open. Auto marks an assumption.
	Answer *eventloop.Answer
	Auto   bool
}

// Add folds the next step.
func (s *Story) Add(step journal.Step) {
	if step.Started != nil {
		s.Began = step.At
		s.running, s.latest = map[int]*Job{}, map[string]*Job{}
		s.scopes, s.listed = map[string]*Item{}, map[itemName]*Item{}
	}
	s.Subject.Add(step)
	if step.RetryNow != nil {
		s.wait = nil
	}
	if step.Ended != nil {
		s.endJob(step)
	}
	for _, effect := range step.Effects {
		s.addEffect(effect, step.At)
	}
	s.Jobs = forget(s.Jobs, s.Keep, func(j *Job) bool { return j.Outcome == Working })
	s.Events = forget(s.Events, s.Keep, func(Event) bool { return false })
	s.Questions = forget(s.Questions, s.Keep, func(q *Question) bool { return q.Answer == nil })
}

func (s *Story) addEffect(effect eventloop.Effect, at time.Time) {
	switch e := effect.(type) {
	case eventloop.Work:
		s.beginJob(e, at)
	case eventloop.Published:
		s.Events, s.EventCount = append(s.Events, Event{e, at, s.iteration}), s.EventCount+1
		if j := s.latest[e.Scope]; j != nil && j.Hat == e.Source {
			j.Topics = append(j.Topics, e.Topic)
		}
	case eventloop.Refused:
		if j := s.latest[e.Scope]; j != nil && j.Hat == e.Hat {
			j.Outcome, j.Detail = Failed, e.Reason
		}
	case eventloop.Asked:
		s.question(e.Question)
	case eventloop.Answered:
		q := s.question(e.Question)
		q.Answer, q.Auto = &e.Answer, e.Auto
	case eventloop.Wait:
		s.wait = &e
	case eventloop.ItemsListed:
		s.listItems(e)
	case eventloop.ItemStarted:
		s.startItem(e)
	case eventloop.ItemEnded:
		s.endItem(e)
	}
}

// question finds or adds a question, since each resume asks the open ones again.
func (s *Story) question(asked eventloop.Question) *Question {
	for _, q := range slices.Backward(s.Questions) {
		if q.ID == asked.ID {
			return q
		}
	}
	q := &Question{Question: asked}
	s.Questions = append(s.Questions, q)
	return q
}

// forget drops old elements in batches, so that the cost of a step stays flat.
func forget[T any](list []T, keep int, open func(T) bool) []T {
	if keep <= 0 || len(list) < 2*keep {
		return list
	}
	old, recent := list[:len(list)-keep], list[len(list)-keep:]
	return append(slices.DeleteFunc(old, func(element T) bool { return !open(element) }), recent...)
}
