package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ralph/ralph/internal/engine/delivery"
	"github.com/ralph/ralph/internal/engine/depot"
	"github.com/ralph/ralph/internal/engine/fleet"
	"github.com/ralph/ralph/internal/engine/parallel"
	"github.com/ralph/ralph/internal/engine/parcel"
	"github.com/ralph/ralph/internal/engine/queue"
	"github.com/ralph/ralph/internal/store/journal"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
)

// mirrorAll copies what has changed of the entries that are away. With dawn they all come home.
func (v *envoy) mirrorAll(ctx context.Context, d depot.Depot, q *stored.Queue, tips func(string) depot.Tips, dawn bool) (err error) {
	for _, e := range q.Entries {
		if e.Away == nil {
			continue
		}
		// If somebody has deleted its ref, what was last seen of it is all that there is.
		tip := cmp.Or(tips(e.ID).State, e.Away.Seen)
		if gone := tips(e.ID).State == ""; dawn || gone || tip != e.Away.Seen {
			if failure := v.mirror(ctx, d, e, tip, dawn || gone); failure != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", e.ID, failure))
			}
		}
	}
	return err
}

// mirror brings an entry up to a state. It comes home if it is over, or is wanted back.
func (v *envoy) mirror(ctx context.Context, d depot.Depot, e stored.Entry, tip string, wanted bool) error {
	s, err := d.State(tip)
	if err != nil {
		return err
	}
	home, theirs := wanted || s.Over, s.Entry
	if s.Run != "" && s.Epoch.Stretch > 0 {
		if err := v.unpack(workspace.ForMirror(ctx), s, home); err != nil {
			return err
		}
	}
	if err := v.mark(theirs, home); err != nil {
		return err
	}
	if home && theirs.Pull != nil && theirs.Pull.Base != "" {
		if err := delivery.Adopt(v.checkout.Repo, theirs); err != nil {
			return err
		}
	}
	_, err = v.store.UpdateEntry(e.ID, func(e *stored.Entry) {
		if theirs.Order, theirs.Told = e.Order, e.Told; s.Run == "" {
			theirs.From, theirs.Run, theirs.Copy = e.From, "", e.Copy // nothing was made of it here
		}
		if queue.Arrive(v.checkout, &theirs, s.Judged); !home {
			theirs.Away = &stored.Away{Seen: tip, Mailed: e.Away.Mailed, Host: s.Host}
		}
		*e = theirs
	})
	return err
}

// unpack gives an entry that comes home unfinished its working copy, as if it had never left.
func (v *envoy) unpack(ctx context.Context, s depot.State, home bool) error {
	p, err := parcel.Open(v.checkout.Repo, s.Run)
	if err != nil {
		return err
	}
	defer p.Close()
	if tree := v.checkout.ParallelNamed(s.Entry.ID); tree != nil && tree.Parallel.Present() {
		// The workers have gone on from it. Whatever was done to it since is saved.
		if err := tree.MarkAway(""); err != nil {
			return err
		} else if _, err := parallel.Shelve(ctx, tree); err != nil {
			return err
		}
	}
	arrived, err := p.Mirror(ctx, v.checkout)
	if err == nil && home && s.Entry.Copy {
		_, err = p.Import(ctx, v.checkout)
	}
	if err != nil {
		return err
	}
	for _, m := range arrived.Run.Inbox().Messages() {
		if slices.Contains(s.Heard, m.Name) {
			err = errors.Join(err, arrived.Run.Inbox().Remove(m))
		}
	}
	return err
}

// mark tells those who read the entry's run where that is.
func (v *envoy) mark(e stored.Entry, home bool) error {
	switch tree, _ := v.checkout.ParallelRun(e.ID, e.Run); {
	case !v.checkout.NameUsed(e.ID):
		return nil
	case home:
		return tree.MarkHome()
	case e.State == stored.Running:
		return tree.MarkAway(e.Run)
	default:
		return tree.MarkAway("")
	}
}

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

// recall takes an entry off the state remote, and then has it removed before it can be sent again.
func (v *envoy) recall(ctx context.Context, e stored.Entry, remove func() (Removed, error)) (removed Removed, err error) {
	if !v.sent() {
		return remove()
	}
	err = v.seated(ctx, func(q *stored.Queue) (err error) {
		if now := q.Entry(e.ID); now != nil && now.Trip != 0 {
			if err := v.withdraw(ctx, v.depot(q.Fleet), *now); err != nil && now.Away != nil {
				return err
			}
		}
		removed, err = remove()
		return err
	})
	return removed, err
}

func (v *envoy) withdraw(ctx context.Context, d depot.Depot, e stored.Entry) error {
	tips, err := d.Fetch(ctx, e.ID)
	if err != nil {
		return err
	} else if e.Away == nil {
		return d.Delete(ctx, e.ID, tips)
	}
	tip := cmp.Or(tips.State, e.Away.Seen)
	if s, err := d.State(tip); err != nil {
		return err
	} else if s.Entry.State == stored.Running {
		return errStillRunning(e.ID)
	}
	if err := d.Delete(ctx, e.ID, tips); err != nil {
		return err
	}
	return v.mirror(ctx, d, e, tip, true)
}
