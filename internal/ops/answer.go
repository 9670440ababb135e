package ops

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/text/plain"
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
	if err := r.permit("answer a question"); err != nil {
		return Receipt{}, err
	}
	// Of two replies at once, the second must see the first.
	lock := flock.New(filepath.Join(r.Dir, "answer.flock"))
	if err := lock.Lock(); err != nil {
		return Receipt{}, err
	}
	defer lock.Close()
	past, open, err := r.questions()
	if err != nil {
		return Receipt{}, err
	}
	q, err := reply.choose(open)
	if err != nil {
		return Receipt{}, err
	}
	answer := reply.To(q)
	if err := q.Check(answer); err != nil {
		return Receipt{}, &UnfitError{err, q}
	}
	return receiptFrom(past), r.Inbox().Send(journal.Input{Answer: &answer})
}

func (r Reply) choose(open []Asked) (q eventloop.Question, _ error) {
	fitting := slices.DeleteFunc(slices.Clone(open), func(q Asked) bool { return !r.fits(q) })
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

// AnswerTicket answers the question that a ticket names, in whichever run.
func (c Caller) AnswerTicket(ticket string, words []string) (Run, Receipt, error) {
	if _, err := c.projectTo("answer a question"); err != nil {
		return Run{}, Receipt{}, err
	}
	run, _, err := c.FindTicket(ticket)
	if err != nil {
		return run, Receipt{}, err
	}
	receipt, err := run.Answer(Reply{Ticket: ticket, Words: words})
	return run, receipt, err
}

// AnswerFromAfar is for a person who has no terminal to continue the run in. If
// the run had ended only to wait for this, it is continued in a process of its own.
// An entry of the queue is left to the queue, which holds the night's limits.
func (c Caller) AnswerFromAfar(ctx context.Context, ticket string, words []string) (Run, Receipt, error) {
	run, receipt, err := c.AnswerTicket(ticket, words)
	if err != nil || run.Queued() || !run.endedToAsk(ctx) {
		return run, receipt, err
	}
	if _, err := c.Launch(ctx, Request{Continue: &Continuation{Run: run.ID}}); err != nil && !run.Live() {
		return run, receipt, fmt.Errorf("the answer is kept, but the run could not go on: %w", err)
	}
	return run, Receipt{To: ToLiveRun}, nil
}

// endedToAsk waits for the process of such a run to be gone.
func (r Run) endedToAsk(ctx context.Context) bool {
	past, err := r.load(nil)
	if err != nil {
		return false
	}
	ending := past.Loop.Status().Ending
	return ending != nil && ending.Reason == eventloop.Waiting && await(ctx, func() bool { return !r.Live() }) == nil
}
