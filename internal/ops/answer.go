package ops

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/view/history"
)

// A Reply answers the oldest open question that it fits.
type Reply struct {
	// Question, if set, is the id of the only question that it may answer.
	Question int `json:"question,omitempty"`
	// Item, if set, is the key of the item that asked.
	Item string `json:"item,omitempty"`
	// Words are a choice, by its topic or its number, if the question has any; then text.
	Words []string `json:"words"`
}

// ErrAnswered says that the question which a reply names is open no more.
var ErrAnswered = errors.New("that question is no longer open")

// An UnfitError says that a reply is no answer to the question.
type UnfitError struct {
	error
	Question eventloop.Question
}

// Answer answers a question, of a live run or of one that is to be continued.
func (r Run) Answer(reply Reply) (Receipt, error) {
	if err := r.permit("answer a question"); err != nil {
		return Receipt{}, err
	}
	// Messages come first: one that the run takes meanwhile is then in its journal.
	sent := r.Inbox().Messages()
	past, err := r.load(nil)
	if err != nil {
		return Receipt{}, err
	}
	open := history.Unanswered(past.Loop.Status().Questions, sent)
	at := slices.IndexFunc(open, reply.fits)
	if at < 0 && reply.Question != 0 {
		return Receipt{}, ErrAnswered
	} else if at < 0 {
		return Receipt{}, errors.New("no question is open; to steer the run, use `ralph emit human.guidance TEXT`")
	}
	answer := reply.to(open[at])
	if err := open[at].Check(answer); err != nil {
		return Receipt{}, &UnfitError{err, open[at]}
	}
	return receiptFrom(past), r.Inbox().Send(journal.Input{Answer: &answer})
}

func (r Reply) fits(q eventloop.Question) bool {
	return (r.Question == 0 || r.Question == q.ID) && (r.Item == "" || r.Item == q.Item)
}

func (r Reply) to(q eventloop.Question) eventloop.Answer {
	answer, words := eventloop.Answer{Question: q.ID}, r.Words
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
