package hooks

import (
	"fmt"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/text/phrase"
)

// A phase is one of these prefixes and one of these events.
const (
	pre, post = "pre.", "post."

	loopStart      = "loop.start"
	iterationStart = "iteration.start"
	planCreated    = "plan.created"
	humanInteract  = "human.interact"
	providerWait   = "provider.wait"
	loopComplete   = "loop.complete"
	loopError      = "loop.error"
)

// A moment is something that happened in the run, with the phases whose hooks it calls.
type moment struct {
	phases []string
	// message says it in a line, for a notification.
	message   string
	iteration iteration
	context   circumstances
	// gate marks phases that come before work. A stopping run skips them.
	gate   bool
	ending bool
	// then is the input to give the run once every hook has passed.
	then *journal.Input
}

func both(event string) []string { return []string{pre + event, post + event} }

// moments returns those of a step, in order.
func (h *Hooks) moments(step journal.Step, status eventloop.Status) (all []moment) {
	if step.Started != nil || step.Resumed != nil {
		all = append(all, moment{phases: both(loopStart), message: "the run starts", gate: true})
	}
	for _, effect := range step.Effects {
		if _, turn := effect.(eventloop.StartTurn); turn && h.wait != nil && status.Wait == nil {
			all = append(all, waitMoment(post, *h.wait, "trying "+h.wait.Backend+" again"))
			h.wait = nil
		}
		if m := h.momentOf(effect); m.phases != nil {
			all = append(all, m)
		}
	}
	for i := range all {
		all[i].iteration.Max = h.player.Loop.Workflow().Loop.MaxIterations
		if all[i].iteration.Current == 0 {
			all[i].iteration.Current = status.Iterations
		}
	}
	return all
}

// momentOf returns a moment with no phases for most effects.
func (h *Hooks) momentOf(effect eventloop.Effect) moment {
	switch e := effect.(type) {
	case eventloop.StartTurn:
		return moment{
			phases: both(iterationStart), message: fmt.Sprintf("%s starts turn %d", e.Hat, e.Iteration), gate: true,
			iteration: iteration{Current: e.Iteration}, context: at(e.Hat, e.Place),
		}
	case eventloop.Published:
		if strings.HasPrefix(e.Topic, "plan.") && e.Source != "" {
			return moment{phases: both(planCreated), message: e.Source + " published " + e.Topic, context: at(e.Source, e.Place)}
		}
	case eventloop.Asked:
		return questionMoment(pre, e.Question, e.Hat+" asks: "+e.Text)
	case eventloop.Answered:
		if !e.Auto {
			return answerMoment(e)
		}
	case eventloop.Wait:
		// The core repeats the same wait when a pause ends. Call the hooks only once.
		if e.Trouble != nil && (h.wait == nil || !h.wait.Until.Equal(e.Until)) {
			h.wait = &e
			return waitMoment(pre, e, "waiting for "+e.Backend+" until "+phrase.Moment(e.Until))
		}
	case eventloop.Completing:
		return moment{
			phases: []string{pre + loopComplete}, message: "the run is about to complete", gate: true,
			context: circumstances{Reason: optional(string(eventloop.Completed))}, then: &journal.Input{Confirm: &eventloop.Confirm{}},
		}
	case eventloop.End:
		return endMoment(e.Ending)
	}
	return moment{}
}

func questionMoment(when string, q eventloop.Question, message string) moment {
	m := moment{phases: []string{when + humanInteract}, message: message, context: at(q.Hat, q.Place)}
	m.context.Question = &question{Text: q.Text, Choices: []string{}}
	for _, choice := range q.Choices {
		m.context.Question.Choices = append(m.context.Question.Choices, choice.Topic)
	}
	return m
}

func answerMoment(e eventloop.Answered) moment {
	response := strings.TrimSpace(e.Answer.Choice + " " + e.Answer.Text)
	m := questionMoment(post, e.Question, e.Question.Hat+" is answered: "+response)
	m.context.Question.Response = response
	return m
}

func waitMoment(when string, w eventloop.Wait, message string) moment {
	return moment{phases: []string{when + providerWait}, message: message, context: circumstances{
		Wait: &wait{Backend: w.Backend, Class: w.Trouble.Class, Message: w.Trouble.Message, WakeAt: w.Until.UTC()},
	}}
}

func endMoment(e eventloop.Ending) moment {
	m := moment{message: string(e.Reason) + ": " + e.Detail, context: at(e.Hat, eventloop.Place{}), ending: true}
	m.context.Reason = optional(string(e.Reason))
	if e.Reason == eventloop.Completed {
		m.phases = []string{post + loopComplete}
	} else if e.Reason != eventloop.Cancelled {
		m.phases = both(loopError)
	}
	return m
}
