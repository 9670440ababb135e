// Package chat keeps a phone in touch with a project, through ntfy and Telegram.
//
// A bridge for each service sends the news that its stored record lacks, so an
// outage or a KILL loses none. Telegram allows one reader, so one process at a
// time holds a bridge, and another takes over when that ends.
package chat

import (
	"context"
	"sync"
	"time"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/sys/pace"
)

// A service carries messages. Its errors hold no secret.
type service interface {
	send(context.Context, message) error
	// receive waits a while for the replies after a cursor, which may be "", and gives each to take.
	receive(ctx context.Context, cursor string, take func(reply) error) error
	// check says what the service will do for the user, and sends nothing.
	check(context.Context) (string, error)
}

// A message is plain text. A question has a code, which its answer must carry.
type message struct {
	title, text string
	code        string
	choices     []string
}

// A reply is what the user sent. With no code and no text, it only moves the cursor.
type reply struct {
	cursor, code, text string
	at                 time.Time
	// shared reports that other projects may read it too.
	shared bool
}

// Options say how a process takes part.
type Options struct {
	// Warn is told of a service's trouble, once until that has passed. Any goroutine may call it.
	Warn func(text string)
	// Continues lets an answer continue a run that has ended to ask. A process that
	// drives a run must not, since it ends whatever it has started.
	Continues bool
}

// These bound the time that a slow service adds to a command, and to one that is interrupted.
const (
	farewell      = 10 * time.Second
	hastyFarewell = 2 * time.Second
)

// Open returns at once, and works in the background. HangUp sends the last news, in haste if ctx has ended.
func Open(ctx context.Context, phone ops.Phone, o Options) (hangUp func()) {
	sending, abort := context.WithCancel(context.WithoutCancel(ctx))
	staying, leave := context.WithCancel(sending)
	var all sync.WaitGroup
	for _, b := range bridgesOf(phone, o) {
		all.Go(func() { b.serve(staying, sending) })
	}
	return func() {
		defer abort()
		leave()
		done, finish := context.WithCancel(sending)
		go func() {
			defer finish()
			all.Wait()
		}()
		pace.Sleep(done, hastyFarewell)
		select {
		case <-done.Done():
		case <-ctx.Done():
		case <-time.After(farewell - hastyFarewell):
		}
		if done.Err() == nil {
			o.Warn("the phone's service is slow; what is unsent goes out with the next run, or with `ralph bot daemon`")
		}
	}
}

func bridgesOf(phone ops.Phone, o Options) (all []*bridge) {
	add := func(b *bridge) {
		// A file's time lags the clock a little.
		b.phone, b.Options, b.lookout, b.opened = phone, o, phone.Lookout(), time.Now().Add(-20*time.Millisecond)
		all = append(all, b)
	}
	if t := phone.Topic; t != nil {
		add(&bridge{name: "ntfy", service: ntfy{*t}, line: t.Line, listens: t.Answers()})
	}
	if b := phone.Bot; b != nil {
		add(&bridge{name: "Telegram", service: telegram{*b}, line: b.Line, listens: true, timeout: b.Timeout, checkin: b.Checkin})
	}
	return all
}

// A Finding is what came of trying one service.
type Finding struct {
	Service, Text string
	Err           error
}

// Check asks each service whether it works.
func Check(ctx context.Context, phone ops.Phone) (found []Finding) {
	for _, b := range bridgesOf(phone, Options{}) {
		text, err := b.check(ctx)
		found = append(found, Finding{b.name, text, err})
	}
	return found
}

// Say sends a text by each service.
func Say(ctx context.Context, phone ops.Phone, text string) (found []Finding) {
	for _, b := range bridgesOf(phone, Options{}) {
		found = append(found, Finding{b.name, "sent", b.say(ctx, text)})
	}
	return found
}
