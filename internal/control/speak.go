package control

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/journal"
)

// Steer gives guidance for every later prompt.
func (r Remote) Steer(ctx context.Context, text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", errors.New("the guidance is empty; say what the agents should know")
	}
	return "Every later turn will see that." + r.UntilContinued(), r.send(ctx, journal.Input{Guidance: &eventloop.Guidance{Text: text}})
}

// Answer answers a question with words, as [AnswerFrom] reads them.
func (r Remote) Answer(ctx context.Context, q eventloop.Question, words []string) (string, error) {
	answer := AnswerFrom(q, words)
	if err := q.Check(answer); err != nil {
		return "", err
	}
	return "Answered." + r.UntilContinued(), r.send(ctx, journal.Input{Answer: &answer})
}

// UntilContinued says how a message will reach a run that is not live.
func (r Remote) UntilContinued() string {
	if r.Live() {
		return ""
	}
	return " Next: " + r.command("run --continue")
}

// AnswerFrom takes a choice by its topic, in any case, or by its number.
func AnswerFrom(q eventloop.Question, words []string) eventloop.Answer {
	answer := eventloop.Answer{Question: q.ID}
	if len(q.Choices) > 0 && len(words) > 0 {
		answer.Choice, words = words[0], words[1:]
	}
	for i, choice := range q.Choices {
		if answer.Choice == strconv.Itoa(i+1) || strings.EqualFold(answer.Choice, choice.Topic) {
			answer.Choice = choice.Topic
			break
		}
	}
	answer.Text = strings.TrimSpace(strings.Join(words, " "))
	return answer
}
