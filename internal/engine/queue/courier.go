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

// A Courier does all of a queue's business with its forge, beside the driver and
// through the store. So entries work on while the forge is slow or down.
type Courier struct {
	Checkout *workspace.Workspace
	Route    *delivery.Route
	// Opens allows new pull requests. Without it, only those that are open are kept up to date.
	Opens bool

	// refused holds ids, each with a commit. Only the next `queue run` tries those again.
	refused []string
}

// HasOpenPull reports that an entry has a pull request that is not known to have ended.
func HasOpenPull(e stored.Entry) bool {
	return e.Pull != nil && e.Pull.Number != 0 && e.Pull.Fate == ""
}

// Owes reports that an entry is done, and that its pull request does not show it. A nil courier owes nothing.
func (c *Courier) Owes(e stored.Entry) bool {
	return c != nil && (c.Opens || HasOpenPull(e)) && e.State == stored.Done && e.Proof != nil &&
		(e.Pull == nil || e.Pull.Fate == "" && e.Pull.Head != e.Proof.Head)
}

func (c *Courier) plans(e stored.Entry) bool {
	return c != nil && c.Opens && e.State == stored.Queued && !e.Begun()
}

// holdsBack reports that an entry must not begin yet, since the remote's base is not known.
func (c *Courier) holdsBack(e stored.Entry) bool {
	return c.plans(e) && (e.Pull == nil || !e.Stacked && e.Pull.From == "")
}

func (c *Courier) wanted(e stored.Entry) bool {
	return c.holdsBack(e) || c.Owes(e) && !slices.Contains(c.refused, e.ID+e.Proof.Head)
}

// round stops at the first sign of an outage, which is the error. It tells of any other trouble.
func (c *Courier) round(ctx context.Context, tell func(id, text string)) error {
	if err := c.Plan(ctx, tell); err != nil {
		return err
	}
	q, err := stored.Of(c.Checkout).Read()
	if err != nil {
		return err
	}
	for i, e := range q.Entries {
		if !c.Owes(e) || !c.wanted(e) {
			continue
		}
		record, news, err := c.deliver(ctx, e, q)
		if passing(ctx, err) {
			return err
		} else if err != nil {
			record.Trouble, news = brief(err.Error()), "not delivered: "+err.Error()
			c.refused = append(c.refused, e.ID+e.Proof.Head)
		}
		q.Entries[i].Pull = &record
		if err := c.edit(e.ID, func(now *stored.Entry) { now.Pull = withTending(record, now.Pull) }); err != nil {
			return err
		}
		tell(e.ID, news)
	}
	return nil
}

// withTending keeps what has been stored of the rounds meanwhile.
func withTending(record stored.Pull, now *stored.Pull) *stored.Pull {
	if fate := record.Fate; now != nil {
		record.Tending = now.Tending
		record.Fate = cmp.Or(fate, now.Fate)
	}
	return &record
}

func passing(ctx context.Context, err error) bool {
	return err != nil && (forge.IsUnavailable(err) || ctx.Err() != nil)
}

// edit overlooks an entry that has been removed meanwhile.
func (c *Courier) edit(id string, change func(*stored.Entry)) error {
	return stored.Of(c.Checkout).Update(func(q *stored.Queue) error {
		if e := q.Entry(id); e != nil {
			change(e)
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
		plan, refusal := c.plan(ctx, e, bases)
		if passing(ctx, refusal) {
			return refusal
		} else if refusal == nil && e.Pull != nil && plan.Base == e.Pull.Base && plan.From == e.Pull.From {
			continue
		} else if refusal == nil && e.Pull == nil && !e.Stacked && plan.Base != c.Route.Local(e.Base) {
			tell(e.ID, "the remote has no branch "+e.Base+", so its pull request goes into "+plan.Base)
		}
		if err := c.edit(e.ID, func(now *stored.Entry) {
			if !c.plans(*now) {
				return
			} else if refusal != nil {
				Fail(now, refusal.Error())
			} else {
				now.Pull = &plan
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

// deliver returns the entry's new record, and a line about it.
func (c *Courier) deliver(ctx context.Context, e stored.Entry, q *stored.Queue) (record stored.Pull, news string, err error) {
	if e.Pull != nil {
		record = *e.Pull
	}
	if record.Base == "" { // it began without --pr
		if record, err = c.plan(ctx, e, map[string]stored.Pull{}); err != nil {
			return stored.Pull{}, "", err
		}
	}
	if record.Number == 0 {
		if record.Base, err = c.openBase(ctx, record.Base, q); err != nil {
			return record, "", err
		}
	}
	work, err := c.work(e, record.Base)
	if err != nil {
		return record, "", err
	}
	pull, err := c.Route.Deliver(ctx, work)
	if errors.Is(err, delivery.ErrEmpty) {
		record.Head, record.Trouble = e.Proof.Head, err.Error()
		return record, err.Error(), nil
	} else if err != nil {
		return record, "", err
	}
	record.Number, record.URL, record.Draft, record.Trouble = pull.Number, pull.URL, pull.Draft, ""
	if record.Head = pull.Head; pull.State == forge.Closed {
		record.Fate = stored.Closed
	} else {
		record.Head = e.Proof.Head
	}
	return record, work.News(pull), nil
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

func (c *Courier) work(e stored.Entry, base string) (delivery.Work, error) {
	w, run := c.Checkout.ParallelRun(e.ID, e.Run)
	collector := report.NewCollector(0)
	past, err := history.Load(w, run, collector.Add)
	if err != nil {
		return delivery.Work{}, err
	}
	conclude.AddTo(collector, run)
	return delivery.Work{Branch: e.Branch(), Base: base, Issue: e.Issue, Proof: *e.Proof, Report: collector.Report(past, c.Checkout.Repo, time.Now())}, nil
}
