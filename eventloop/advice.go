package eventloop

import (
	"cmp"
	"errors"
	"slices"

	"github.com/ralph/ralph/hats"
)

// Advice is something that a person has said, and that every later turn is
// shown: guidance, or with a Question, the words of an answer.
type Advice struct {
	Text     string `json:"text"`
	Question string `json:"question,omitempty"`
	// Item is the key of the item that asked, and Choice describes the one that was taken.
	Item   string `json:"item,omitempty"`
	Choice string `json:"choice,omitempty"`
}

// Withdrawn takes advice out of later prompts.
type Withdrawn struct {
	Advice
}

// Advice lists what stands: the guidance, and then the answers, oldest first.
func (l *Loop) Advice() (all []Advice) {
	for _, text := range l.guidance {
		all = append(all, Advice{Text: text})
	}
	return append(all, l.answers...)
}

func (in Withdrawn) apply(l *Loop) error {
	if !slices.Contains(l.Advice(), in.Advice) {
		return errors.New("that guidance was never given, or is withdrawn already")
	}
	l.answers = slices.DeleteFunc(slices.Clone(l.answers), func(a Advice) bool { return a == in.Advice })
	for i, text := range slices.Backward(l.guidance) {
		if in.Advice == (Advice{Text: text}) {
			l.dropGuidance(i)
		}
	}
	l.addEffect(Announced{Hat: TopicGuidance, Text: "withdrawn: " + in.Text})
	return nil
}

// dropGuidance keeps true the counts of what has been shown.
func (l *Loop) dropGuidance(at int) {
	l.guidance = slices.Delete(slices.Clone(l.guidance), at, at+1)
	if l.guidanceShown > at {
		l.guidanceShown--
	}
	for s := range l.top.live {
		if s.active != nil && s.active.guidanceShown > at {
			s.active.guidanceShown--
		}
	}
}

// remember keeps an answer for later turns, if it has words of the person's own.
func (l *Loop) remember(q Question, answer Answer) {
	if answer.Text == "" {
		return
	}
	said := Advice{Text: answer.Text, Question: cmp.Or(q.Text, "?"), Item: q.Item}
	if at := slices.IndexFunc(q.Choices, func(c hats.Choice) bool { return c.Topic == answer.Choice }); at >= 0 {
		said.Choice = cmp.Or(q.Choices[at].Description, answer.Choice)
	}
	l.answers = append(l.answers, said)
}

// answersBeside leaves out the answers that an activation has among its events.
func (l *Loop) answersBeside(a *activation) []Advice {
	events := slices.Concat(a.events, a.notes)
	carried := func(text string) bool {
		return slices.ContainsFunc(events, func(e Event) bool { return e.Payload == PayloadOf(text) })
	}
	return slices.DeleteFunc(slices.Clone(l.answers), func(said Advice) bool {
		return carried(said.Text) && (said.Choice != "" || carried(said.Question))
	})
}
