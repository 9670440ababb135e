// Package queue works through a checkout's queue of specs.
//
// Its rules are pure functions of what is stored, in rules.go, edit.go and
// judge.go. The [Driver] compares what is stored with what is so, and gives each
// entry that may go on to a process of its own. It keeps nothing else, so it may
// be killed at any moment.
package queue

import (
	"fmt"
	"slices"
	"time"

	"github.com/ralph/ralph/eventloop"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/view/history"
)

// Standing returns the entries as a person is to see them: one that depends on a
// failure is blocked, and one that waits its turn says for which.
func Standing(entries []stored.Entry) []stored.Entry {
	all := slices.Clone(entries)
	s := standing{byID: index(all), settled: map[string]bool{}}
	for i := range all {
		s.settle(&all[i])
	}
	return all
}

func index(entries []stored.Entry) map[string]*stored.Entry {
	byID := make(map[string]*stored.Entry, len(entries))
	for i := range entries {
		byID[entries[i].ID] = &entries[i]
	}
	return byID
}

type standing struct {
	byID    map[string]*stored.Entry
	settled map[string]bool
}

// settle works an entry out from the one before it, and does each only once.
func (s standing) settle(e *stored.Entry) {
	if s.settled[e.ID] || e.State != stored.Queued || e.After == "" || e.Begun() {
		return
	}
	s.settled[e.ID] = true
	block := func(reason, cure string) { e.State, e.Reason, e.Answer = stored.Blocked, reason, cure }
	before := s.byID[e.After]
	if before == nil {
		block("it depends on "+e.After+", which was removed", retryCommand(e.ID))
		return
	}
	switch s.settle(before); before.State {
	case stored.Failed:
		block("it depends on "+e.After+", which failed", retryCommand(e.After))
	case stored.Blocked:
		block(before.Reason, before.Answer)
	case stored.Queued, stored.Running, stored.Waiting:
		e.Reason = "it comes after " + e.After
	}
}

func retryCommand(id string) string { return "ralph queue retry " + id }

// Ready returns the ids of the entries to start now, so that at most jobs run.
// Those that have begun go first, since they hold a copy and have cost money.
// Without mayPay, only those go that need no agent any more.
func Ready(entries []stored.Entry, jobs int, mayPay bool) []string {
	byID := index(entries)
	var begun, fresh []string
	for _, e := range entries {
		switch {
		case e.State == stored.Running:
			jobs--
		case !MayStart(e, byID[e.After]), !mayPay && !Unpaid(e):
		case e.Begun():
			begun = append(begun, e.ID)
		default:
			fresh = append(fresh, e.ID)
		}
	}
	return lists.First(append(begun, fresh...), max(0, jobs))
}

// MayStart reports that an entry is queued, and waits for no other. Before is the one that it comes after, or nil.
func MayStart(e stored.Entry, before *stored.Entry) bool {
	return e.State == stored.Queued && (e.Begun() || e.After == "" || before != nil && before.State == stored.Done)
}

// Rounds returns the order of work if every entry took as long as the next, and none failed.
func Rounds(entries []stored.Entry, jobs int) (rounds [][]string) {
	// An entry's rank is its place in the order of [Ready], where those that have begun go first.
	var ready []int
	byID, behind, count := index(entries), map[string][]int{}, len(entries)
	for rank, e := range entries {
		if e.State == stored.Running {
			e.State = stored.Queued
		}
		if !e.Begun() {
			rank += count
		}
		if MayStart(e, byID[e.After]) {
			ready = append(ready, rank)
		} else if e.State == stored.Queued {
			behind[e.After] = append(behind[e.After], rank)
		}
	}
	slices.Sort(ready)
	for jobs > 0 && len(ready) > 0 {
		var ids []string
		for _, rank := range lists.First(ready, jobs) {
			ids = append(ids, entries[rank%count].ID)
		}
		rounds, ready = append(rounds, ids), ready[len(ids):]
		for _, id := range ids {
			for _, rank := range behind[id] {
				at, _ := slices.BinarySearch(ready, rank)
				ready = slices.Insert(ready, at, rank)
			}
		}
	}
	return rounds
}

// Spent returns what counts against the queue's cap.
func Spent(q *stored.Queue) float64 {
	spent := q.RemovedUSD
	for _, e := range q.Entries {
		spent += e.CostUSD
	}
	return spent
}

// Halt returns why no further turn may start in any entry, or nil. Until may be zero.
func Halt(q *stored.Queue, until, now time.Time) *eventloop.Ending {
	// Ten costs of 0.1 add up to a hair less than 1.
	const hair = 1e-9
	switch spent := Spent(q); {
	case q.Stop != "":
		return &eventloop.Ending{Reason: eventloop.Interrupted, Detail: stoppedDetail}
	case q.MaxCostUSD > 0 && spent+hair >= q.MaxCostUSD:
		return &eventloop.Ending{Reason: eventloop.MaxCost, Detail: fmt.Sprintf("the queue has spent %s, and its limit is %s", history.Dollars(spent), history.Dollars(q.MaxCostUSD))}
	case !until.IsZero() && !now.Before(until):
		return &eventloop.Ending{Reason: eventloop.Deadline, Detail: "the time that --until gave has come"}
	}
	return nil
}

const stoppedDetail = "the queue was stopped"

// Stopped is how a queue, or a run, ends on request.
func Stopped() *eventloop.Ending {
	return &eventloop.Ending{Reason: eventloop.Stopped, Detail: "a stop was requested"}
}

// Interrupted is how it ends on a signal.
func Interrupted() *eventloop.Ending {
	return &eventloop.Ending{Reason: eventloop.Interrupted, Detail: "ralph was interrupted"}
}

// QuotaHalt returns the ending of an entry whose quota the next would meet too, or nil.
func QuotaHalt(e stored.Entry) *eventloop.Ending {
	if e.State == stored.Queued && (e.Ending == eventloop.Deadline || e.Ending == eventloop.Reserved) {
		return &eventloop.Ending{Reason: e.Ending, Detail: e.Reason}
	}
	return nil
}

// MostCrashes is how often an entry's process may die before the entry fails.
const MostCrashes = 3

// Unpaid reports that what is left of an entry needs no agent.
func Unpaid(e stored.Entry) bool { return e.Ending.Final() && !e.Retry && e.Round() == nil }

// Idle reports that nothing moves on the workers until a person answers.
func Idle(entries []stored.Entry) (idle bool) {
	for _, e := range entries {
		if e.AtWork() {
			return false
		}
		idle = idle || e.Away != nil && e.State == stored.Waiting
	}
	return idle && len(Ready(entries, 1, true)) == 0
}

// Outcome sums up the entries as [Standing] gives them. Halt is what ended the
// night early, or nil.
func Outcome(entries []stored.Entry, halt *eventloop.Ending) eventloop.Reason {
	has := func(states ...stored.State) bool {
		return slices.ContainsFunc(entries, func(e stored.Entry) bool { return slices.Contains(states, e.State) })
	}
	switch {
	case halt != nil && has(stored.Queued, stored.Running):
		return halt.Reason
	case has(stored.Failed, stored.Blocked):
		return eventloop.Failed
	case has(stored.Waiting):
		return eventloop.Waiting
	case has(stored.Queued, stored.Running):
		return eventloop.Failed
	}
	return eventloop.Completed
}
