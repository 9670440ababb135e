package ops

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/view/history"
)

// A Reply answers the oldest open question that it fits.
type Reply struct {
	// Question, if set, is the id of the only question that it may answer.
	Question int `json:"question,omitempty"`
	// Ticket, if set, does the same for a reply that may come late. It is from [Asked].
	Ticket string `json:"ticket,omitempty"`
	// Item, if set, is the key of the item that asked. Keys of the items around it
	// may come first, each with a slash.
	Item string `json:"item,omitempty"`
	// Words are a choice, by its topic or its number, if the question has any; then text.
	Words []string `json:"words"`
}

// ErrAnswered says that the question which a reply names is open no more.
var ErrAnswered = errors.New("that question is no longer open")

var errNoQuestion = errors.New("no question is open; to steer the run, use `ralph emit human.guidance TEXT`")

// An UnfitError says that a reply is no answer to the question.
type UnfitError struct {
	error
	Question eventloop.Question
}

// Answer answers a question, of a live run or of one that is to be continued.
func (r Run) Answer(reply Reply) (Receipt, error) {
	past, err := r.answer(reply)
	if err != nil {
		return Receipt{}, err
	}
	return receiptFrom(past), nil
}

// answer returns the run as it was just before.
func (r Run) answer(reply Reply) (*history.Run, error) {
	if err := r.permit("answer a question"); err != nil {
		return nil, err
	}
	// Of two replies at once, the second must see the first.
	unlock, err := files.Lock(filepath.Join(r.Dir, "answer.flock"))
	if err != nil {
		return nil, err
	}
	defer unlock()
	past, open, err := r.questions(nil)
	if err != nil {
		return nil, err
	}
	q, err := reply.choose(open)
	if err != nil {
		return nil, err
	}
	answer := reply.To(q)
	if err := q.Check(answer); err != nil {
		return nil, &UnfitError{err, q}
	}
	return past, r.Inbox().Send(journal.Input{Answer: &answer})
}

func (r Reply) choose(open []Asked) (q eventloop.Question, _ error) {
	fitting := lists.Filter(open, r.fits)
	// A whole path may also be the end of a longer one.
	if at := slices.IndexFunc(fitting, func(q Asked) bool { return itemPath(q) == r.Item }); at >= 0 && r.Item != "" {
		return fitting[at].Question, nil
	}
	switch {
	case len(fitting) > 1 && r.Item != "":
		return q, fmt.Errorf("several items called %s are asking; choose with one of:%s", r.Item, listAskers(fitting))
	case len(fitting) > 0:
		return fitting[0].Question, nil
	case r.Question != 0 || r.Ticket != "":
		return q, ErrAnswered
	case len(open) > 0:
		return q, fmt.Errorf("no question is open in an item called %s; choose with one of:%s", r.Item, listAskers(open))
	}
	return q, errNoQuestion
}

func (r Reply) fits(q Asked) bool {
	named := r.Item == ""
	for i := range q.Items {
		named = named || strings.Join(q.Items[i:], "/") == r.Item
	}
	return named && (r.Question == 0 || r.Question == q.ID) && (r.Ticket == "" || r.Ticket == q.Ticket)
}

func itemPath(q Asked) string { return strings.Join(q.Items, "/") }

func listAskers(questions []Asked) string {
	const width = 80
	var list strings.Builder
	for _, q := range questions {
		flag := "no --item"
		if q.Item != "" {
			flag = "--item " + itemPath(q)
		}
		list.WriteString("\n  " + flag + ": " + plain.Line(q.Text, width))
	}
	return list.String()
}

// To reads the reply as an answer to a question, which it may not fit.
func (r Reply) To(q eventloop.Question) eventloop.Answer {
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
