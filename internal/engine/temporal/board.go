package temporal

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/fleet"
	"github.com/ralph/ralph/internal/engine/queue"
	stored "github.com/ralph/ralph/internal/store/queue"
)

// A board is all that a night knows. It is pure, and is handed from each run of the workflow to the next.
type board struct {
	Night fleet.Night `json:"night"`
	stored.Terms
	MaxCostUSD float64 `json:"max_cost_usd,omitempty"`
	RemovedUSD float64 `json:"removed_usd,omitempty"`
	Seats      []*seat `json:"seats,omitempty"`
	// Dropped lists the workflows that are to be ended, since the roster has their trips no more.
	Dropped []fleet.Trip      `json:"dropped,omitempty"`
	Stop    stored.Stop       `json:"stop,omitempty"`
	Halt    *eventloop.Ending `json:"halt,omitempty"`
}

// A seat is an entry on the board.
type seat struct {
	fleet.Card
	Spent fleet.Bill `json:"spent,omitempty"`
	// Started and Over are about its workflow, and Told is the last order that it was sent.
	Started bool  `json:"started,omitempty"`
	Over    bool  `json:"over,omitempty"`
	Told    order `json:"told,omitempty"`
	// Woken says that mail has come which the running stretch may miss. Nudge says that the entry has yet to hear of it.
	Woken bool `json:"woken,omitempty"`
	Nudge bool `json:"nudge,omitempty"`
}

func (s *seat) open() bool { return s.Started && !s.Over }

// lose is for a workflow that is not there. It may have just ended, and its report be on the way.
func (s *seat) lose() { s.State, s.Over = stored.Failed, true }

func (b *board) seat(id string) *seat {
	if at := slices.IndexFunc(b.Seats, func(s *seat) bool { return s.ID == id }); at >= 0 {
		return b.Seats[at]
	}
	return nil
}

// seatOf returns nil for a trip that is not the entry's latest.
func (b *board) seatOf(t fleet.Trip) *seat {
	if s := b.seat(t.Entry); s != nil && s.Trip == t.Number {
		return s
	}
	return nil
}

func (b *board) tripOf(s *seat) fleet.Trip {
	return fleet.Trip{Night: b.Night, Entry: s.ID, Number: s.Trip}
}

// take keeps what the board knows of a trip, which is newer than the roster's word.
func (b *board) take(r fleet.Roster) {
	b.Terms, b.MaxCostUSD, b.RemovedUSD = r.Terms, r.MaxCostUSD, r.RemovedUSD
	seats := make([]*seat, len(r.Cards))
	for i, card := range r.Cards {
		// One that has come home may yet have to report.
		if s := b.seat(card.ID); s != nil && s.Trip != 0 && (s.Trip == card.Trip || card.Trip == 0 && s.Started) {
			s.After, seats[i] = card.After, s
		} else {
			seats[i] = &seat{Card: card}
		}
	}
	for _, s := range b.Seats {
		if s.open() && !slices.Contains(seats, s) {
			b.Dropped = append(b.Dropped, b.tripOf(s))
		}
	}
	b.Seats = seats
}

func (b *board) charge(news bill) {
	s := b.seatOf(news.Trip)
	if s == nil {
		return
	} else if s.Spent == nil {
		s.Spent = fleet.Bill{}
	}
	for _, attempt := range slices.Sorted(maps.Keys(news.Spent)) {
		if more := news.Spent[attempt] - s.Spent[attempt]; more > 0 {
			s.CostUSD, s.Spent[attempt] = s.CostUSD+more, news.Spent[attempt]
		}
	}
}

func (b *board) hear(r report) {
	s := b.seatOf(r.Trip)
	if s == nil {
		return
	}
	if s.State, s.Over = r.State, r.Over; s.State == stored.Waiting && s.Woken {
		s.State = stored.Queued
	}
	b.Halt = cmp.Or(b.Halt, queue.QuotaHalt(stored.Entry{State: r.State, Ending: r.Ending, Reason: "no further turn can start before --until, or within --reserve"}))
}

func (b *board) wake(id string) {
	switch s := b.seat(id); {
	case s == nil || !s.open():
	case s.State == stored.Waiting:
		s.State = stored.Queued
	case s.State == stored.Running:
		s.Woken, s.Nudge = true, true
	}
}

func (b *board) stop(stop stored.Stop) {
	if b.Stop != stored.AtOnce {
		b.Stop, b.Halt = stop, queue.Stopped()
	}
}

// queue returns the board as the rules take it. Only an entry that is away, and not over, may start.
func (b *board) queue() *stored.Queue {
	q := &stored.Queue{MaxCostUSD: b.MaxCostUSD, RemovedUSD: b.RemovedUSD, Stop: b.Stop}
	for _, s := range b.Seats {
		e := s.Entry()
		if (s.Trip == 0 || s.Over) && e.State != stored.Done {
			e.State = stored.Blocked
		}
		q.Entries = append(q.Entries, e)
	}
	return q
}

func (b *board) halt(now time.Time) *eventloop.Ending { return queue.Halt(b.queue(), b.Until, now) }

func (b *board) ready() (seats []*seat) {
	if b.Stop != "" {
		return nil
	}
	for _, id := range queue.Ready(b.queue().Entries, cmp.Or(b.Jobs, stored.MostEntries), b.Halt == nil) {
		seats = append(seats, b.seat(id))
	}
	return seats
}

// orderFor returns what an entry has yet to be told, or "".
func (b *board) orderFor(s *seat) (o order) {
	switch {
	case !s.open():
	case b.Stop == stored.AtOnce:
		o = endNow
	case b.Halt != nil && (!s.Unpaid || s.State != stored.Running || b.Stop != ""):
		o = end
	case s.Nudge:
		return nudge
	}
	if o == s.Told {
		return ""
	}
	return o
}

// permit leaves the time to the one who asks, since a query has no clock.
func (b *board) permit(t fleet.Trip) fleet.Permit {
	s := b.seatOf(t)
	if s == nil || s.Over {
		return fleet.Permit{Halt: recalled()}
	}
	return fleet.Permit{Terms: b.Terms, Halt: cmp.Or(b.halt(time.Time{}), b.Halt), Unpaid: s.Unpaid && b.Stop == "", CostUSD: s.CostUSD}
}

func recalled() *eventloop.Ending {
	return &eventloop.Ending{Reason: eventloop.Interrupted, Detail: "the queue has taken the entry back"}
}

func (b *board) dawn() fleet.Dawn {
	d := fleet.Dawn{Halt: b.Halt}
	for _, s := range b.Seats {
		d.Cards = append(d.Cards, s.Card)
	}
	return d
}
