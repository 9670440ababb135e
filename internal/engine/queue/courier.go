package queue

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/ralph/ralph/internal/engine/conclude"
	"github.com/ralph/ralph/internal/engine/delivery"
	"github.com/ralph/ralph/internal/engine/forge"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/report"
)

// A Courier takes a queue's branches to its forge, beside the driver and
// through the store. So entries work on while the forge is slow or down.
type Courier struct {
	Checkout *workspace.Workspace
	Route    *delivery.Route
	// Opens allows new pull requests. Without it, only those that are open are kept up to date.
	Opens bool

	// refused holds ids, each with a commit. Only the next `queue run` tries those again.
	refused []string
}

// Owes reports that an entry is done, and that its pull request does not show it. A nil courier owes nothing.
func (c *Courier) Owes(e stored.Entry) bool {
	return c != nil && (c.Opens || e.HasPull()) && e.State == stored.Done && e.Proof != nil &&
		!e.Delivered() && (e.Pull == nil || e.Pull.Fate == "")
}

func (c *Courier) plans(e stored.Entry) bool {
	return c != nil && c.Opens && e.State == stored.Queued && !e.Begun() && e.Away == nil
}

// holdsBack reports that an entry must not begin yet, since the remote's base is not known.
func (c *Courier) holdsBack(e stored.Entry) bool {
	return c.plans(e) && (e.Pull == nil || !e.Stacked && e.Pull.From == "")
}

func (c *Courier) wanted(e stored.Entry) bool {
	return c.holdsBack(e) || c.Owes(e) && !slices.Contains(c.refused, e.ID+e.Proof.Head)
}

// Round delivers what is owed. It returns an outage, and tells of any other trouble. It may be only
// one branch that the forge cannot take, so the others are still tried, unless it has said when to come back.
func (c *Courier) Round(ctx context.Context, tell func(id, text string)) (outage error) {
	if err := c.Plan(ctx, tell); err != nil {
		return err
	}
	q, err := stored.Of(c.Checkout).Read()
	if err != nil {
		return err
	}
	stalled := map[string]bool{}
	for i, e := range q.Entries {
		if !c.Owes(e) || !c.wanted(e) {
			continue
		}
		// Its base must be on the forge first.
		if stalled[e.Branch()] = stalled[e.Onto()]; stalled[e.Branch()] {
			continue
		}
		r, err := c.deliver(ctx, e, q)
		if down, isDown := errors.AsType[*forge.UnavailableError](err); isDown && !down.Until.After(time.Now()) {
			outage, stalled[e.Branch()] = err, true
			continue
		} else if passing(ctx, err) {
			return err
		} else if err != nil {
			r.record.Trouble, r.news = brief(err.Error()), "not delivered: "+err.Error()
			c.refused = append(c.refused, e.ID+e.Proof.Head)
		}
		q.Entries[i].Pull = &r.record
		if err := c.edit(e.ID, r.store); err != nil {
			return err
		}
		tell(e.ID, r.news)
	}
	return outage
}

// A receipt is what came of a delivery.
type receipt struct {
	record stored.Pull
	// pull is zero if there is none.
	pull forge.Pull
	news string
}

// store keeps what tending has stored meanwhile.
func (r receipt) store(q *stored.Queue, e *stored.Entry) {
	if e.Merged() {
		return
	} else if e.Pull != nil {
		r.record.Tending = e.Pull.Tending
	}
	if e.Pull = &r.record; e.State == stored.Done {
		Follow(q, e, r.pull)
	}
}

func passing(ctx context.Context, err error) bool {
	return err != nil && (forge.IsUnavailable(err) || ctx.Err() != nil)
}

// edit overlooks an entry that has been removed meanwhile.
func (c *Courier) edit(id string, change func(*stored.Queue, *stored.Entry)) error {
	return stored.Of(c.Checkout).Update(func(q *stored.Queue) error {
		if e := q.Entry(id); e != nil {
			change(q, e)
		}
		return nil
	})
}

// Plan gives each entry that has yet to begin its base, as the remote has it now,
// and claims its branch. One for which that is refused fails, before it has cost anything.
func (c *Courier) Plan(ctx context.Context, tell func(id, text string)) error {
	q, err := stored.Of(c.Checkout).Read()
	if err != nil {
		return err
	}
	bases := map[string]stored.Pull{}
	for _, e := range q.Entries {
		if !c.plans(e) {
			continue
		}
		asked := e.Order
		e.Order = pastMerges(q, asked)
		plan, refusal := c.plan(ctx, e, bases)
		switch {
		case passing(ctx, refusal):
			return refusal
		case refusal != nil && !c.holdsBack(e):
			continue // an older base will do, and the delivery reports what lasts
		case refusal == nil && e.Pull != nil && plan.Base == e.Pull.Base && plan.From == e.Pull.From:
			continue
		case refusal == nil && e.Pull == nil && !e.Stacked && plan.Base != c.Route.Local(e.Base):
			tell(e.ID, "the remote has no branch "+e.Base+", so its pull request goes into "+plan.Base)
		}
		if err := c.edit(e.ID, func(_ *stored.Queue, now *stored.Entry) {
			if !c.plans(*now) || !sameOrder(now.Order, asked) {
				return
			} else if refusal != nil {
				Fail(now, refusal.Error())
			} else {
				now.Order, now.Pull = e.Order, &plan
			}
		}); err != nil {
			return err
		}
	}
	return nil
}

// plan asks once for each base, and keeps the answer in known.
func (c *Courier) plan(ctx context.Context, e stored.Entry, known map[string]stored.Pull) (plan stored.Pull, err error) {
	if plan = known[e.Base]; e.Stacked {
		plan = stored.Pull{Base: e.Onto()}
	} else if plan.Base == "" {
		if plan.Base, plan.From, err = c.Route.BaseFor(ctx, e.Base); err != nil {
			return plan, err
		}
		known[e.Base] = plan
	}
	return plan, c.Route.Claim(ctx, e.Branch(), plan.Base)
}

func (c *Courier) deliver(ctx context.Context, e stored.Entry, q *stored.Queue) (r receipt, err error) {
	record := &r.record
	if e.Pull != nil {
		*record = *e.Pull
	}
	if record.Base == "" { // it began without --pr
		if *record, err = c.plan(ctx, e, map[string]stored.Pull{}); err != nil {
			return receipt{}, err
		}
	}
	if record.Number == 0 {
		if record.Base, err = c.openBase(ctx, record.Base, q); err != nil {
			return r, err
		}
	}
	work, err := c.work(e, *record)
	if err != nil {
		return r, err
	}
	pull, err := c.Route.Deliver(ctx, work)
	if errors.Is(err, delivery.ErrEmpty) {
		record.Head, record.Trouble, r.news = e.Proof.Head, err.Error(), err.Error()
		return r, nil
	} else if err != nil {
		return r, err
	}
	record.Number, record.URL, record.Draft, record.Trouble = pull.Number, pull.URL, pull.Draft, ""
	if pull.State == forge.Open || pull.Head == e.Proof.Head {
		record.Head = e.Proof.Head
	}
	r.pull, r.news = pull, work.News(pull)
	return r, nil
}

// openBase passes over the entries below in a stack that are merged already, or had nothing to show.
func (c *Courier) openBase(ctx context.Context, base string, q *stored.Queue) (string, error) {
	for range q.Entries {
		at := slices.IndexFunc(q.Entries, func(e stored.Entry) bool { return e.Branch() == base && e.Pull != nil && e.Pull.Head != "" })
		if at < 0 {
			break
		}
		below := forge.Pull{State: forge.Merged}
		if n := q.Entries[at].Pull.Number; n != 0 {
			var err error
			if below, err = c.Route.Forge.Pull(ctx, n); err != nil || below.State != forge.Merged {
				return base, err
			}
		}
		base = cmp.Or(below.Base, q.Entries[at].Pull.Base)
	}
	return base, nil
}

func (c *Courier) work(e stored.Entry, record stored.Pull) (delivery.Work, error) {
	w, run := c.Checkout.ParallelRun(e.ID, e.Run)
	collector := report.NewCollector(0)
	past, err := history.Load(w, run, collector.Add)
	if err != nil {
		return delivery.Work{}, err
	}
	conclude.AddTo(collector, run)
	return delivery.Work{
		Branch: e.Branch(), Base: record.Base, Issue: e.Issue, Replaces: record.Replaces,
		Proof: *e.Proof, Report: collector.Report(past, c.Checkout.Repo, time.Now()),
	}, nil
}
