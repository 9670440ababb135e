package chat

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/phone"
	"github.com/ralph/ralph/internal/sys/pace"
	"github.com/ralph/ralph/internal/text/phrase"
)

// A bridge joins a project to one service.
type bridge struct {
	service
	Options
	name    string
	phone   ops.Phone
	line    phone.Line
	lookout *ops.Lookout
	// opened is when this process joined. On a line that has never been used, the news begins there.
	opened           time.Time
	listens          bool
	timeout, checkin time.Duration
}

const interval = 500 * time.Millisecond

// serve holds the bridge, when it is free, until staying ends. What is being sent
// then is not cut off, since it might arrive all the same, and be sent again.
func (b *bridge) serve(staying, sending context.Context) {
	trouble := b.newTrouble("send")
	if release, err := b.line.Hold(staying); err == nil {
		var listener sync.WaitGroup
		if b.listens {
			listener.Go(func() { b.listen(staying, sending) })
		}
		defer release()
		defer listener.Wait()
		b.watch(staying, sending, trouble)
	} else if staying.Err() == nil {
		trouble.note(sending, err)
		<-staying.Done()
	}
	// The holder may be leaving too, so each process sees to its own ending.
	trouble.note(sending, b.tell(sending))
}

func (b *bridge) watch(staying, sending context.Context, trouble *trouble) {
	var retry time.Time
	for checked := time.Now(); staying.Err() == nil; pace.Sleep(staying, interval) {
		if b.timeout > 0 {
			b.passOver(sending)
		}
		if time.Now().Before(retry) {
			continue
		}
		err := b.tell(sending)
		if err == nil && b.checkin > 0 && time.Since(checked) >= b.checkin {
			if checked = time.Now(); len(b.phone.AtWork()) > 0 {
				err = b.say(sending, b.overview())
			}
		}
		retry = time.Now().Add(trouble.note(sending, err))
	}
}

// passOver looks for itself, since a service that is down must not hold a timeout up.
func (b *bridge) passOver(ctx context.Context) {
	if _, err := b.news(b.line.Read()); err != nil {
		return // tell reports it
	}
	for _, q := range b.lookout.PassOver(b.timeout) {
		_ = b.say(ctx, "Nobody answered within "+phrase.Duration(b.timeout)+", so the agent decides: "+oneLine(q.Text)) // the journal has it too
	}
}

func (b *bridge) news(record *phone.Record) ([]ops.News, error) {
	since := record.Since
	if horizon := time.Now().Add(-phone.Horizon); since.IsZero() {
		since = b.opened
	} else if since.Before(horizon) {
		since = horizon
	}
	return b.lookout.News(since, func(key string) bool { return !record.Told[key].IsZero() })
}

// tell sends what the record lacks. A message that the service rejects holds up no other.
func (b *bridge) tell(ctx context.Context) (rejected error) {
	release, err := b.line.Telling(ctx)
	if err != nil {
		return err
	}
	defer release()
	record := b.line.Read()
	if record.Since.IsZero() {
		record.Since = b.opened
		if err := b.line.Write(record); err != nil {
			return err
		}
	}
	all, err := b.news(record)
	if err != nil {
		return err
	}
	for _, news := range all {
		err := b.tellOne(ctx, record, news)
		if r, ok := errors.AsType[*refusal](err); ok && r.status == http.StatusBadRequest {
			rejected = err
		} else if err != nil {
			return err
		}
	}
	return rejected
}

func (b *bridge) tellOne(ctx context.Context, record *phone.Record, news ops.News) (err error) {
	if m := messageOf(news); m.text != "" {
		if news.Question != nil {
			if m.code, err = b.codeFor(record, news.Question.Ticket); err != nil {
				return err
			}
		}
		m.title = b.phone.Project() + ": " + m.title
		if err := b.send(ctx, m); err != nil {
			return err
		}
	}
	record.Told[news.Key] = time.Now()
	return b.line.Write(record)
}

// A code is short enough to type, and for Telegram's buttons. A ticket is neither.
const (
	codeLength  = 6
	codePattern = `[a-z2-7]{6}`
)

func newCode(length int) string { return strings.ToLower(rand.Text()[:length]) }

// codeFor stores a code before it is sent, so that no answer can come ahead of it.
func (b *bridge) codeFor(record *phone.Record, ticket string) (string, error) {
	for code, known := range record.Tickets {
		if known == ticket {
			return code, nil
		}
	}
	code := newCode(codeLength)
	for record.Tickets[code] != "" {
		code = newCode(codeLength)
	}
	record.Tickets[code] = ticket
	return code, b.line.Write(record)
}

func (b *bridge) say(ctx context.Context, text string) error {
	return b.send(ctx, message{title: b.phone.Project(), text: text})
}

// listen moves the cursor only past what it has acted on.
func (b *bridge) listen(staying, sending context.Context) {
	trouble := b.newTrouble("read replies")
	for staying.Err() == nil {
		err := b.receive(staying, b.line.Cursor(), func(r reply) error {
			response := b.obey(sending, r)
			err := b.line.SetCursor(r.cursor)
			if response.text != "" {
				response.title = b.phone.Project()
				_ = b.send(sending, response) // it is done, whether or not the user hears so
			}
			return err
		})
		pace.Sleep(staying, max(interval, trouble.note(staying, err)))
	}
}
