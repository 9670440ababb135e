package eventloop

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/text/phrase"
)

// assumption answers an agent's own question under --auto.
const assumption = "Nobody is here to answer. Take the safest conventional option, write down what you assumed, and go on."

func (l *Loop) startAsk(s *scope, h *hats.Hat) {
	ev := l.evaluation(s, s.active.events)
	if text := value(ev, h.Ask.Question, ""); !l.faulted(s, ev) {
		l.ask(s, text, h.Ask.Choices)
	}
}

func (l *Loop) ask(s *scope, text string, choices []hats.Choice) {
	l.jobs++
	a := s.active
	a.phase, a.question = asking, &Question{ID: l.jobs, Hat: a.hat, Place: s.Place, Items: s.keys(), Text: text, Choices: choices}
	if !l.assume(s) {
		l.addEffect(Asked{*a.question})
	}
}

// askForAgent asks a person the questions among an agent's events, and reports
// whether there were any. Its other events wait for the answer.
func (l *Loop) askForAgent(s *scope) bool {
	a := s.active
	var questions []string
	var rest []Event
	for _, e := range a.output.events {
		if e.Topic != TopicQuestion {
			rest = append(rest, e)
			continue
		}
		questions = append(questions, e.Payload.Text())
		l.record(s, Published{Source: a.hat}, delivery{Event: e})
	}
	if len(questions) > 0 {
		a.output.events = rest
		// The run must not complete before an agent has read the answer.
		if slices.ContainsFunc(rest, func(e Event) bool { return l.isPromise(e.Topic) }) {
			a.output.events = nil
		}
		l.ask(s, strings.Join(questions, "\n"), nil)
	}
	return len(questions) > 0
}

// assume answers the scope's question under --auto, if the workflow says how.
func (l *Loop) assume(s *scope) bool {
	answer := Answer{Question: s.active.question.ID, Text: assumption}
	if ask := l.workflow.Hat(s.active.hat).Ask; ask != nil {
		answer.Choice, answer.Text = ask.Auto, ""
	}
	if !l.run.Auto || s.active.question.Check(answer) != nil {
		return false
	}
	l.answer(s, answer, true)
	return true
}

// Check returns an error that names the choices, if the answer is none of them.
func (q Question) Check(a Answer) error {
	if len(q.Choices) == 0 {
		if strings.TrimSpace(a.Text) == "" {
			return errors.New("the answer is empty")
		}
		return nil
	}
	var topics []string
	for _, choice := range q.Choices {
		topics = append(topics, choice.Topic)
	}
	if !slices.Contains(topics, a.Choice) {
		return fmt.Errorf("%q is not one of the choices (%s): %s", a.Choice, strings.Join(topics, ", "), phrase.Hint(a.Choice, topics))
	}
	return nil
}

func (in Answer) apply(l *Loop) error {
	for s := range l.top.live {
		if s.active == nil || s.active.question == nil || s.active.question.ID != in.Question {
			continue
		}
		if err := s.active.question.Check(in); err != nil {
			return err
		}
		s.resetUnattended()
		clear(s.idle)
		clear(s.attempts.refused)
		l.remember(*s.active.question, in)
		l.answer(s, in, false)
		return nil
	}
	return fmt.Errorf("question %d is not open", in.Question)
}

func (l *Loop) answer(s *scope, answer Answer, auto bool) {
	a := s.active
	q := *a.question
	a.question = nil
	l.addEffect(Answered{Question: q, Answer: answer, Auto: auto})
	if len(q.Choices) == 0 {
		l.respond(s, q.Text, answer.Text)
		return
	}
	choice := q.Choices[slices.IndexFunc(q.Choices, func(c hats.Choice) bool { return c.Topic == answer.Choice })]
	ev := l.evaluation(s, a.events)
	for _, hat := range slices.Sorted(maps.Keys(choice.Grant)) {
		if more := value(ev, choice.Grant[hat], 0); more > 0 {
			s.grant(hat, more)
		}
	}
	if !l.faulted(s, ev) {
		a.emit(Event{Topic: choice.Topic, Payload: PayloadOf(answer.Text)})
	}
}

// respond gives the agent that asked another turn, with the answer. If the agent
// also emitted other events, or a hat is triggered by answers, the answer is
// published as an event instead.
func (l *Loop) respond(s *scope, question, text string) {
	a := s.active
	response := Event{Topic: TopicResponse, Payload: PayloadOf(text)}
	taken := slices.ContainsFunc(l.workflow.Hats, func(h *hats.Hat) bool { return slices.Contains(h.Triggers, TopicResponse) })
	if taken && !s.isWorker() || len(a.output.events) > 0 {
		s.notes = append(s.notes, Event{Topic: TopicQuestion, Payload: PayloadOf(question)})
		a.output.events, a.phase = slices.Concat([]Event{response}, a.output.events), emitted
		return
	}
	l.record(s, Published{}, delivery{Event: response, hat: a.hat})
	if a.idle && l.run.Auto {
		s.idle[a.hat]++
	}
	a.events = slices.Concat(a.events, []Event{{Topic: TopicQuestion, Payload: PayloadOf(question)}, response})
	a.phase, a.output, a.tries, a.again = ready, output{}, 0, ""
}

// waitsForPerson reports that only an answer can move the scope.
func (s *scope) waitsForPerson() bool {
	a := s.active
	if a == nil || a.phase != fanned {
		return a != nil && a.phase == asking
	}
	return len(a.fan.open) > 0 && !slices.ContainsFunc(a.fan.open, func(it *item) bool { return !it.scope.waitsForPerson() })
}
