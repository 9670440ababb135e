package queue_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/engine/queue"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/tools/prove"
)

// entries reads words such as "b<a:failed", for an entry b that comes after a
// and has failed. Two states are queued ones: begun, and completed but not yet proved.
func entries(text string) (all []stored.Entry) {
	for word := range strings.FieldsSeq(text) {
		word, state, _ := strings.Cut(word, ":")
		e := stored.Entry{State: stored.State(state), From: "a commit"}
		e.ID, e.After, _ = strings.Cut(word, "<")
		switch state {
		case "":
			e.State, e.From = stored.Queued, ""
		case "begun":
			e.State = stored.Queued
		case "completed":
			e.State, e.Ending = stored.Queued, eventloop.Completed
		}
		all = append(all, e)
	}
	return all
}

func TestWhatStarts(t *testing.T) {
	for _, c := range []struct {
		queue  string
		jobs   int
		mayPay bool
		want   string
	}{
		{"a b c", 2, true, "a b"},
		{"a:running b c", 2, true, "b"},
		{"a:running b:running c", 1, true, ""},
		{"a:waiting b<a c", 1, true, "c"},
		{"a:failed b<a c<b d", 3, true, "d"},
		{"a:done b<a c<b", 3, true, "b"},
		{"b<gone c", 2, true, "c"},
		{"a b:begun", 1, true, "b"},
		{"a:failed b<a:begun", 1, true, "b"},
		{"a b:begun c:completed", 3, false, "c"},
	} {
		if got := strings.Join(queue.Ready(entries(c.queue), c.jobs, c.mayPay), " "); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
	if got := fmt.Sprint(queue.Rounds(entries("a:running b<a c<b d e f:waiting g<f"), 2)); got != "[[a d] [b e] [c]]" {
		t.Errorf("the rounds are %s", got)
	}
}

func TestRoundsAreWhatWouldStart(t *testing.T) {
	const text = "z<c a b<a c<b d:begun e<x:begun f:done g<f h<a i:failed j<i k<gone l m<d"
	for jobs := range 5 {
		var want [][]string
		all := entries(text)
		for ids := queue.Ready(all, jobs, true); len(ids) > 0; ids = queue.Ready(all, jobs, true) {
			for _, id := range ids {
				(&stored.Queue{Entries: all}).Entry(id).State = stored.Done
			}
			want = append(want, ids)
		}
		if got := queue.Rounds(entries(text), jobs); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%d jobs: got %v, want %v", jobs, got, want)
		}
	}
}

func BenchmarkRounds(b *testing.B) {
	testkit.Growth(b, 200, func(_ *testing.B, size int) func() {
		var all []stored.Entry
		for i := range size / 2 {
			all = append(all, entries(fmt.Sprintf("a%d b%[1]d<a%[1]d", i))...)
		}
		return func() { queue.Rounds(all, 1) }
	})
}

func TestAFailureBlocksOnlyWhatDependsOnIt(t *testing.T) {
	all := queue.Standing(entries("a:failed b<a c<b d e<d f<gone g<f"))
	var got []string
	for _, e := range all {
		got = append(got, fmt.Sprintf("%s %s: %s", e.ID, e.State, strings.TrimPrefix(queue.Next(e), "ralph queue ")))
	}
	want := "a failed: retry a, b blocked: retry a, c blocked: retry a, d queued: run, e queued: run, f blocked: retry f, g blocked: retry f"
	if got := strings.Join(got, ", "); got != want {
		t.Errorf("got %s", got)
	}
}

func TestWhatBuildsOnARemovedEntryKeepsItsBranch(t *testing.T) {
	q := &stored.Queue{Entries: entries("a:done b<a")}
	q.Entries[1].Stacked = true
	if queue.Remove(q, "a"); len(q.Entries) != 1 || q.Entries[0].After != "" || q.Entries[0].Onto() != "ralph/a" {
		t.Errorf("got %+v", q.Entries)
	}
}

func TestNobodyIsToldToMergeWhatHasAPullRequest(t *testing.T) {
	for want, pull := range map[string]*stored.Pull{
		"git merge ralph/a": nil, "ralph queue run --pr": {Base: "main"}, "": {Base: "main", Number: 1, Head: "tip"},
	} {
		if got := queue.Next(stored.Entry{ID: "a", State: stored.Done, From: "root", Proof: &stored.Proof{Head: "tip"}, Pull: pull}); got != want {
			t.Errorf("%+v: got %q, want %q", pull, got, want)
		}
	}
}

func TestAnEntryBegunForAPullRequestGoesOnToOne(t *testing.T) {
	for want, pull := range map[string]*stored.Pull{"ralph queue run": nil, "ralph queue run --pr": {Base: "main"}} {
		if got := queue.Next(stored.Entry{ID: "a", State: stored.Queued, Pull: pull}); got != want {
			t.Errorf("%+v: got %q, want %q", pull, got, want)
		}
	}
}

func TestExitCode(t *testing.T) {
	limit := &eventloop.Ending{Reason: eventloop.Deadline}
	for _, c := range []struct {
		queue string
		halt  *eventloop.Ending
		want  int
	}{
		{"", nil, 0},
		{"a:done", limit, 0},
		{"a:done b:waiting c<b", nil, 4},
		{"a:failed b:waiting", nil, 1},
		{"a:failed b<a", limit, 1},
		{"a:failed b", limit, 2},
		{"a", &eventloop.Ending{Reason: eventloop.Interrupted}, 130},
	} {
		if got := queue.Outcome(queue.Standing(entries(c.queue)), c.halt).ExitCode(); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestTheCapCountsEveryEntryThatWasThere(t *testing.T) {
	q := &stored.Queue{MaxCostUSD: 1, RemovedUSD: 0.7, Entries: []stored.Entry{{CostUSD: 0.1}, {CostUSD: 0.1}}}
	if halt := queue.Halt(q, time.Time{}, time.Now()); halt != nil {
		t.Errorf("below the cap: %+v", halt)
	}
	q.Entries = append(q.Entries, stored.Entry{CostUSD: 0.1})
	if halt := queue.Halt(q, time.Time{}, time.Now()); halt == nil || halt.Reason != eventloop.MaxCost {
		t.Errorf("at the cap: %+v", halt)
	}
}

func TestJudge(t *testing.T) {
	ended := func(reason eventloop.Reason) *eventloop.Ending { return &eventloop.Ending{Reason: reason} }
	for want, all := range map[stored.State][]queue.Progress{
		stored.Queued: {
			{}, {Ending: ended(eventloop.Completed)}, {Ending: ended(eventloop.Waiting)}, {Ending: ended(eventloop.Interrupted)},
			{Ending: ended(eventloop.Reserved)}, {Ending: ended(eventloop.Deadline)}, {Ending: ended(eventloop.MaxCost)},
		},
		stored.Waiting: {{Ending: ended(eventloop.Waiting), Answer: "ralph answer"}},
		stored.Failed: {
			{Ending: ended(eventloop.MaxCost), OverBudget: true}, {Ending: ended(eventloop.Cancelled)},
			{Ending: ended(eventloop.Stopped)}, {Ending: ended(eventloop.BackendDown)},
		},
	} {
		for _, progress := range all {
			e := stored.Entry{CostUSD: 1}
			if queue.Judge(&e, progress); e.State != want || e.CostUSD != 1 {
				t.Errorf("%+v: got %+v", progress.Ending, e)
			}
		}
	}
	for _, c := range []struct {
		verdict prove.Verdict
		want    stored.State
	}{{prove.Verdict{Holds: true}, stored.Done}, {prove.Verdict{Untestable: true}, stored.Done}, {prove.Verdict{}, stored.Failed}} {
		var e stored.Entry
		if queue.Proved(&e, c.verdict); e.State != c.want {
			t.Errorf("%+v: got %s", c.verdict, e.State)
		}
	}
}
