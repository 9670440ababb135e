package ops

import (
	"context"
	"errors"

	"github.com/ralph/ralph/internal/engine/depot"
	"github.com/ralph/ralph/internal/engine/fleet"
	"github.com/ralph/ralph/internal/store/journal"
	stored "github.com/ralph/ralph/internal/store/queue"
)

// postAll sends on what people have put in the inboxes of runs that are away.
func (v *envoy) postAll(ctx context.Context, d depot.Depot, tips func(string) depot.Tips) error {
	q, err := v.store.Read()
	if err != nil {
		return err
	}
	for _, e := range q.Entries {
		if mail, news := v.mailOf(e); news {
			err = errors.Join(err, v.post(ctx, d, q.Fleet, e.ID, mail, tips(e.ID).Mail))
		}
	}
	return err
}

// mailOf also reports whether the workers have yet to be told of it.
func (v *envoy) mailOf(e stored.Entry) (mail depot.Mail, news bool) {
	if e.Away == nil || e.Run == "" {
		return mail, false
	}
	mail = depot.Mail{Trip: e.Trip, Messages: map[string]journal.Input{}}
	_, run := v.checkout.ParallelRun(e.ID, e.Run)
	for _, m := range run.Inbox().Messages() {
		if m.Err == nil {
			mail.Messages[m.Name] = m.Input
		}
	}
	return mail, len(mail.Messages) > 0 && digestOf(mail) != e.Away.Mailed
}

func (v *envoy) post(ctx context.Context, d depot.Depot, f *stored.Fleet, id string, mail depot.Mail, over string) error {
	swap, err := d.PrepareMail(id, mail, over)
	if err != nil {
		return err
	}
	if err := d.Push(ctx, swap); err != nil {
		return err
	}
	if _, err := v.call(ctx, f, fleet.Call{Wake: id}); err != nil {
		return err
	}
	_, err = v.store.UpdateEntry(id, func(e *stored.Entry) { e.Away.Mailed = digestOf(mail) })
	return err
}
