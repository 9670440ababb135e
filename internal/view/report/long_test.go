package report

import (
	"fmt"
	"io"
	"math"
	"testing"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/text/charset"
	"github.com/ralph/ralph/internal/view/history"
)

const longWorkflow = `
version: 1
cli: {backend: claude}
event_loop: {max_iterations: 1000000, max_runtime_seconds: 100000000}
hats:
  builder: {triggers: [task.start, reviewed], publishes: [built], instructions: Build.}
  reviewer: {triggers: [built], publishes: [reviewed, LOOP_COMPLETE], instructions: Review.}
`

// longRun gives the records of a run in which every turn changes a file and commits.
func longRun(turns int, each func(journal.Record)) {
	at := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	tree := func(n int) *journal.Tree {
		return &journal.Tree{Commit: fmt.Sprintf("%040x", n), Head: fmt.Sprintf("%040d", n), Changed: map[string]charset.Names{"": {"src/main.go"}}}
	}
	sources := &hats.Sources{Files: []hats.File{{Role: hats.RoleProject, Name: "ralph.yml", Text: longWorkflow}}}
	each(journal.Record{Format: journal.Format, Seq: 1, At: at, Input: journal.Input{Started: &eventloop.Started{}}, Setup: &journal.Setup{Sources: sources}, Tree: tree(0)})
	for n := 1; n <= turns; n++ {
		event := eventloop.Event{Topic: []string{"reviewed", "built"}[n%2], Payload: `"The handler is written, and its tests pass."`}
		each(journal.Record{
			Seq: n + 1, At: at.Add(time.Duration(n) * time.Second), Tree: tree(n),
			Input: journal.Input{Finished: &eventloop.Finished{Job: n, Changed: true, CostUSD: 0.01, Events: []eventloop.Event{event}, LastLine: "Done."}},
			Turn:  &journal.Turn{Backend: "claude", InputTokens: 1200, CachedTokens: 30000, OutputTokens: 800},
			Notes: map[string]string{".ralph/agent/scratchpad.md": fmt.Sprintf("%020x", n)},
		})
	}
}

func TestASavedReportStaysSmallAndCountsAll(t *testing.T) {
	const turns = 3000
	var run history.Run
	c := NewCollector(SavedLength)
	longRun(turns, func(r journal.Record) { c.Add(testkit.Must(run.Play(r))) })
	r := c.Report(&run, nil, run.At)
	if kept := max(len(r.Jobs), len(r.Events)); kept < SavedLength || kept >= 2*SavedLength || len(c.dossiers[nil].spans) != 1 {
		t.Errorf("kept %d jobs, %d events and %d spans of commits", len(r.Jobs), len(r.Events), len(c.dossiers[nil].spans))
	}
	if all := r.EventsLeftOut + len(r.Events); all != turns+1 {
		t.Errorf("counted %d events", all)
	}
	if builder := r.Hats[0]; builder.Turns != turns/2 || math.Round(builder.CostUSD) != 15 || builder.Time != turns/2 {
		t.Errorf("the builder's usage is %+v", builder)
	}
}

func storeLongRun(t testing.TB, turns int) (*workspace.Workspace, workspace.Run) {
	w := testkit.Must(workspace.Open(t.TempDir()))
	run := testkit.Must(w.NewRun(workspace.Primary, time.Now()))
	out, _, err := journal.Append(run.Journal(), 0)
	defer testkit.Must(out, err).Close()
	longRun(turns, func(r journal.Record) { testkit.Must(r, out.Write(r)) })
	return w, run
}

func TestALongJournalIsReadWholeAndInOrder(t *testing.T) {
	const turns = 800
	w, run := storeLongRun(t, turns)
	var story history.Story
	status := testkit.Must(history.Load(w, run, story.Add)).Status(&story, time.Now())
	if status.Iterations != turns || story.Jobs[turns-1].Iteration != turns || status.State != history.Crashed {
		t.Errorf("got %+v", status)
	}
}

// BenchmarkTenThousandTurns reads a stored run as `ralph status` and `ralph report` do.
func BenchmarkTenThousandTurns(b *testing.B) {
	w, run := storeLongRun(b, 10_000)
	b.Run("status", func(b *testing.B) {
		for b.Loop() {
			collector := NewCollector(64)
			collector.Status(testkit.Must(history.Load(w, run, collector.Add)), time.Now())
		}
	})
	for name, keep := range map[string]int{"saved report": SavedLength, "whole report": 0} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				c := NewCollector(keep)
				r := c.Report(testkit.Must(history.Load(w, run, c.Add)), nil, time.Now())
				testkit.Must(r, r.WriteHTML(io.Discard))
			}
		})
	}
}
