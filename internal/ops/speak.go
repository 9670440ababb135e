package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/ui/console"
	"github.com/ralph/ralph/internal/view/history"
)

// Steer gives guidance for every later prompt.
func (r Remote) Steer(ctx context.Context, text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", errors.New("the guidance is empty; say what the agents should know")
	}
	return "Every later turn will see that." + r.UntilContinued(), r.send(ctx, journal.Input{Guidance: &eventloop.Guidance{Text: text}})
}

// Answer answers a question with words: a choice if it has any, then text.
func (r Remote) Answer(ctx context.Context, q eventloop.Question, words []string) (string, error) {
	answer := answerFrom(q, words)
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

// answerFrom takes a choice by its topic, in any case, or by its number.
func answerFrom(q eventloop.Question, words []string) eventloop.Answer {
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

// AnswerOldest answers the oldest open question, of one item if that is given.
func (r Remote) AnswerOldest(item string, words []string) error {
	// Messages come first: one that the run takes meanwhile is then in its journal.
	sent := r.Run.Inbox().Messages()
	past, err := history.Load(r.Workspace, r.Run, nil)
	if err != nil {
		return err
	}
	open := slices.DeleteFunc(history.Unanswered(past.Loop.Status().Questions, sent), func(q eventloop.Question) bool {
		return item != "" && q.Item != item
	})
	if len(open) == 0 {
		return errors.New("no question is open; to steer the run, use `ralph emit human.guidance TEXT`")
	}
	answer := answerFrom(open[0], words)
	if err := open[0].Check(answer); err != nil {
		return fmt.Errorf("%w\n%s", err, console.Question(open[0]))
	}
	return r.Run.Inbox().Send(journal.Input{Answer: &answer})
}
