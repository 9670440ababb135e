package queue

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/text/phrase"
)

// A Change says what adding a spec did to the queue.
type Change string

// The changes. An entry that has not begun is updated to the new text and flags.
const (
	Added   Change = "added"
	Updated Change = "updated"
	Known   Change = "known"
)

// An Addition asks for an entry.
type Addition struct {
	stored.Order
	// Name is the id that it would like. Used reports one that something outside the queue has.
	Name string
	Used func(id string) bool
	At   time.Time
}

// Add gives a spec one entry, however often it is asked. Only one that is done
// and has changed since gets a second.
func Add(q *stored.Queue, a Addition) (stored.Entry, Change, error) {
	at := Position(q, a.Order)
	if at < 0 || q.Entries[at].State == stored.Done && q.Entries[at].Frozen != a.Frozen {
		e := stored.Entry{ID: freeID(q, a), Added: a.At, Order: a.Order, State: stored.Queued}
		q.Entries = append(q.Entries, e)
		return e, Added, refuseCycle(q, e)
	}
	e := &q.Entries[at]
	switch underway := e.Begun() || e.State == stored.Running || e.Away != nil; {
	case underway && e.Frozen != a.Frozen:
		return *e, Known, fmt.Errorf("%s has changed since its entry %s began; to start again from the new text, first `ralph queue remove %[2]s`", a.Spec, e.ID)
	case underway, e.State == stored.Queued && sameOrder(e.Order, a.Order):
		return *e, Known, nil
	}
	e.Order, e.State, e.Reason = a.Order, stored.Queued, ""
	return *e, Updated, refuseCycle(q, *e)
}

// Position returns where the latest entry of an order's spec is, or -1.
func Position(q *stored.Queue, o stored.Order) int {
	for at, e := range slices.Backward(q.Entries) {
		if e.Dir == o.Dir && (e.Spec == o.Spec || e.PromptFile != "" && e.PromptFile == o.PromptFile) {
			return at
		}
	}
	return -1
}

// sameOrder compares them as stored, where an empty list is none.
func sameOrder(a, b stored.Order) bool {
	first, _ := json.Marshal(a)
	second, _ := json.Marshal(b)
	return string(first) == string(second)
}

func freeID(q *stored.Queue, a Addition) string {
	id := a.Name
	for n := 2; q.Entry(id) != nil || a.Used(id); n++ {
		id = fmt.Sprint(a.Name, "-", n)
	}
	return id
}

func refuseCycle(q *stored.Queue, e stored.Entry) error {
	byID := index(q.Entries)
	for before, n := byID[e.After], 0; before != nil && n < len(byID); before, n = byID[before.After], n+1 {
		if before.ID == e.ID {
			return fmt.Errorf("%s cannot come after %s, since it would then wait for itself", e.ID, e.After)
		}
	}
	return nil
}

// Find returns the entry that a person names, by its id, its spec, its branch or its run.
func Find(entries []stored.Entry, name string) (stored.Entry, error) {
	if at := slices.IndexFunc(entries, func(e stored.Entry) bool { return e.ID == name }); at >= 0 {
		return entries[at], nil
	}
	var ids []string
	for _, e := range slices.Backward(entries) {
		if name != "" && (name == e.Spec || name == e.Branch() || name == e.Run) {
			return e, nil
		}
		ids = append(ids, e.ID)
	}
	if nearest := phrase.Nearest(name, ids); nearest != "" {
		return stored.Entry{}, fmt.Errorf("the queue has no entry %q: did you mean %s?", name, nearest)
	}
	return stored.Entry{}, fmt.Errorf("the queue has no entry %q; see `ralph queue list`", name)
}

// Remove takes an entry out. What builds on a done one builds on its branch, and
// what depends on any other is blocked.
func Remove(q *stored.Queue, id string) {
	if gone := q.Entry(id); gone != nil && gone.State == stored.Done {
		for i := range q.Entries {
			if e := &q.Entries[i]; e.After == id {
				e.Base, e.After, e.Stacked = e.Onto(), "", false
			}
		}
	}
	q.Entries = slices.DeleteFunc(q.Entries, func(e stored.Entry) bool { return e.ID == id })
}

// Retry queues a failed entry again, or frees one from an entry that was removed.
func Retry(q *stored.Queue, id string) error {
	e := q.Entry(id)
	switch seen := index(Standing(q.Entries))[id]; {
	case e.State == stored.Failed:
		e.State, e.Retry, e.Reason = stored.Queued, e.Run != "", ""
		if e.Pull != nil {
			e.Pull.Excused = len(e.Pull.Rounds)
		}
	case seen.State == stored.Blocked && q.Entry(e.After) == nil:
		e.After, e.Stacked = "", false
	case seen.State == stored.Blocked:
		return fmt.Errorf("%s has not failed itself, but is blocked; `%s` frees it", id, seen.Answer)
	case e.State == stored.Waiting:
		return fmt.Errorf("%s has not failed, but waits for an answer: %s", id, e.Answer)
	case e.State == stored.Done:
		return fmt.Errorf("%s is done; to take it further, use `ralph run --reopen %[1]s -p TEXT`", id)
	case e.State == stored.Running:
		return fmt.Errorf("%s is running", id)
	}
	return nil
}

// Next returns what a person would type about an entry, as [Standing] gives it.
// That is nothing for work which is on the forge.
func Next(e stored.Entry) string {
	switch e.State {
	case stored.Running:
		return "ralph logs --follow --loop-id " + e.ID
	case stored.Waiting, stored.Blocked:
		return e.Answer
	case stored.Failed:
		return retryCommand(e.ID)
	case stored.Done:
		return afterDone(e)
	}
	if e.Away != nil {
		return "ralph wait " + e.ID
	}
	return RunCommand(e.Pull != nil)
}

// RunCommand spells the command that runs the queue.
func RunCommand(pr bool) string {
	if pr {
		return "ralph queue run --pr"
	}
	return "ralph queue run"
}

func afterDone(e stored.Entry) string {
	switch {
	case e.Proof != nil && e.Proof.Head == e.From:
		return "ralph report --loop-id " + e.ID
	case Undelivered(e):
		return RunCommand(true)
	case e.HasPull():
		return ""
	}
	return "git merge " + e.Branch()
}

// Undelivered reports that an entry is done and meant for a pull request, which does not show it yet.
func Undelivered(e stored.Entry) bool {
	return e.State == stored.Done && e.Proof != nil && e.Pull != nil && e.Pull.Fate == "" && !e.Delivered()
}
