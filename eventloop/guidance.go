package eventloop

import (
	"errors"
	"strings"
)

// A pastTurn is enough of the last agent's activation to give it one more turn.
type pastTurn struct {
	hat    string
	events []Event
	brief  *brief
	atTop  bool
}

func (in Guidance) apply(l *Loop) error {
	if strings.TrimSpace(in.Text) == "" {
		return errors.New("the guidance is empty")
	}
	l.guide(in.Text)
	return nil
}

func (l *Loop) guide(text string) {
	l.forgive()
	l.guidance = append(l.guidance, text)
	l.addEffect(Published{Event: Event{Topic: TopicGuidance, Payload: PayloadOf(text)}})
}

// deferForGuidance puts off completion while there is guidance that no agent has
// seen. The latest agent hat gets one more turn to read it, which spends no activation.
func (l *Loop) deferForGuidance(s *scope) bool {
	last, a := l.lastAgent, s.active
	if l.guidanceShown == len(l.guidance) || last == nil || l.workflow.Hat(last.hat) == nil || l.workflow.Hat(last.hat).Agent == nil {
		return false
	}
	l.addEffect(Announced{Hat: a.hat, Place: s.Place, Text: "completion waits until " + last.hat + " has seen the new guidance"})
	s.active = &activation{hat: last.hat, events: last.events, stepping: a.stepping}
	s.active.again = "New guidance arrived as the run was about to complete. "
	if last.atTop {
		// Its new events lead to completion again, if they should.
		s.active.again += "Act on it, then emit again whatever is true."
		if a.hat != last.hat {
			s.refund(a.hat)
		}
		return true
	}
	// Its scope has closed, so it has nowhere to publish. The completion waits.
	a.forgetVerdicts()
	s.active.again += "Your earlier events stand: act on the guidance, and emit nothing."
	s.active.brief, s.active.guidanceOnly, s.deferred = last.brief, true, a
	return true
}
