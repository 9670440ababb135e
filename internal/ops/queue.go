package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/ralph/ralph/internal/engine/parallel"
	"github.com/ralph/ralph/internal/engine/queue"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/view/history"
)

// A Queue is the state of a checkout's queue at one moment.
type Queue struct {
	Entries []Entry
	// SpentUSD counts against MaxCostUSD, which is 0 if there is no cap.
	SpentUSD, MaxCostUSD float64
	// Unpriced says that SpentUSD leaves out turns whose cost is unknown.
	Unpriced bool
	// Live reports that a process or a worker is running it.
	Live bool
	// PR reports that an entry has a pull request open, or was begun for one.
	PR bool
}

// Command would go on with it. Without --pr, the night's last entries would get no pull request.
func (q Queue) Command() string { return queue.RunCommand(q.PR) }

// An Entry is one of a queue's.
type Entry struct {
	stored.Entry
	// Next is what a person would type about it.
	Next string
}

// Cost says what it has cost, and never $0.00 for turns that nobody priced.
func (e Entry) Cost() string {
	return history.Totals{CostUSD: e.CostUSD, Unpriced: e.Unpriced}.LabelledCost()
}

func entryOf(e stored.Entry) Entry {
	e.Reason = cmp.Or(e.Snag(), e.Reason)
	return Entry{e, queue.Next(e)}
}

// Queue lists the entries, in the order in which they were added. It writes nothing.
func (c Caller) Queue() (Queue, error) {
	checkout, err := c.checkout()
	if err != nil {
		return Queue{}, err
	}
	q, err := queue.Read(checkout)
	if err != nil {
		return Queue{}, err
	}
	return queueOf(q, isLive(stored.Of(checkout), q)), nil
}

// isLive reports that a process here is running the queue, or that workers are.
func isLive(store stored.Store, q *stored.Queue) bool {
	return store.Driver().Taken() || q.Abroad() && !queue.Idle(q.Entries)
}

func queueOf(q *stored.Queue, live bool) Queue {
	all := Queue{SpentUSD: queue.Spent(q), MaxCostUSD: q.MaxCostUSD, Live: live}
	for _, e := range queue.Standing(q.Entries) {
		all.Entries = append(all.Entries, entryOf(e))
		all.PR = all.PR || e.Pull != nil && e.Pull.Fate == ""
		all.Unpriced = all.Unpriced || e.Unpriced
	}
	return all
}

// A Detail is an entry, and where its files are.
type Detail struct {
	Entry
	// Path leads to its working copy, and Papers to the plans and notes of one
	// that was removed. Either may be "".
	Path, Papers string
}

// QueueEntry finds an entry by its id, its spec, its branch or its run.
func (c Caller) QueueEntry(name string) (Detail, error) {
	checkout, err := c.checkout()
	if err != nil {
		return Detail{}, err
	}
	q, err := queue.Read(checkout)
	if err != nil {
		return Detail{}, err
	}
	e, err := queue.Find(queue.Standing(q.Entries), name)
	if err != nil {
		return Detail{}, err
	}
	d := Detail{Entry: entryOf(e)}
	if w := copyOf(checkout, e); w != nil && w.Parallel.Present() {
		d.Path = w.Root
	} else if w != nil {
		d.Papers = parallel.Papers(w)
	}
	return d, nil
}

// RetryEntries queues failed entries again: those named, or with none all. Each
// goes on from where it stopped, with the settings as they now are, and with any
// limit that it has reached doubled. It returns their ids.
func (c Caller) RetryEntries(names []string) (ids []string, _ error) {
	checkout, err := c.checkoutTo("retry an entry of the queue")
	if err != nil {
		return nil, err
	}
	err = queue.Edit(checkout, func(q *stored.Queue) (err error) {
		if ids, err = pickEntries(q, names, stored.Failed); err != nil {
			return err
		}
		for _, id := range ids {
			err = errors.Join(err, queue.Retry(q, id))
		}
		return err
	})
	return ids, err
}

// pickEntries returns the ids of the entries that are named, or with none of those in a state.
func pickEntries(q *stored.Queue, names []string, state stored.State) (ids []string, _ error) {
	for _, name := range names {
		e, err := queue.Find(q.Entries, name)
		if err != nil {
			return nil, err
		}
		ids = append(ids, e.ID)
	}
	for _, e := range q.Entries {
		if len(names) == 0 && e.State == state {
			ids = append(ids, e.ID)
		}
	}
	return ids, nil
}

// ErrQueueIdle says that no process is running the queue.
var ErrQueueIdle = errors.New("the queue is not running")

// StopQueue ends the queue after its running turns. With now it interrupts them,
// and returns when the queue has ended.
func (c Caller) StopQueue(ctx context.Context, now bool) error {
	checkout, err := c.checkoutTo("stop the queue")
	if err != nil {
		return err
	}
	store := stored.Of(checkout)
	if q, err := store.Read(); err != nil {
		return err
	} else if !store.Driver().Taken() && !q.Abroad() {
		return ErrQueueIdle
	}
	if err := store.Update(func(q *stored.Queue) error {
		if now {
			q.Stop = stored.AtOnce
		} else if q.Stop == "" {
			q.Stop = stored.AfterTurn
		}
		return nil
	}); err != nil {
		return err
	}
	envoy := c.envoy(checkout, func(string, string) {})
	defer envoy.close()
	if !now {
		if err := envoy.sync(ctx); err != nil {
			return fmt.Errorf("%w\nThe workers may not have heard of the stop. Try again, or use `ralph queue stop --now`", err)
		}
		return nil
	} else if err := envoy.awaitDawn(ctx); err != nil {
		return err
	}
	return await(ctx, func() bool { return !store.Driver().Taken() })
}

// FindAsking is [Caller.Find], but with no id it takes the queue's waiting entry
// if the working tree's own run asks nothing.
func (c Caller) FindAsking(id string) (Run, error) {
	run, err := c.Find(id)
	if id != "" || run.Workspace == nil || run.Workspace.Parallel != nil {
		return run, err
	}
	if err == nil {
		if past, err := run.load(nil); err != nil || len(past.Core().Questions) > 0 {
			return run, nil //nolint:nilerr // the answer reports it
		}
	}
	q, _ := c.Queue()
	waiting := lists.Filter(q.Entries, func(e Entry) bool { return e.State == stored.Waiting })
	switch len(waiting) {
	case 0:
		return run, err
	case 1:
		return c.Find(waiting[0].Run)
	}
	return Run{}, fmt.Errorf("%d entries of the queue wait for an answer; name one, as in `--loop-id %s`", len(waiting), waiting[0].ID)
}
