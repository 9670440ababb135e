package checker_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/check/checker"
)

// TestMain fixes the seed. -rapid.seed and -rapid.checks still choose others.
func TestMain(m *testing.M) {
	if flag.Set("rapid.seed", "1") != nil || flag.Set("rapid.nofailfile", "true") != nil {
		os.Exit(2)
	}
	os.Exit(m.Run())
}

// randomWorkflow draws a small version 1 file. Hat hN takes tN, and some also
// take another hat's failure or exhaustion.
func randomWorkflow(t *rapid.T) string {
	n := rapid.IntRange(2, 5).Draw(t, "hats")
	topics := []string{"LOOP_COMPLETE", "stray", "item.ok"}
	for i := range n {
		topics = append(topics, fmt.Sprint("t", i), fmt.Sprint("t", i))
	}
	text := "version: 1\nevent_loop: {starting_event: t0, max_iterations: 60, max_consecutive_failures: 2}\nhats:\n"
	listed := false
	for i := range n {
		two := rapid.SliceOfNDistinct(rapid.SampledFrom(topics), 2, 2, rapid.ID).Draw(t, "topics")
		a, b, other := two[0], two[1], (i+1)%n
		bodies := []string{
			fmt.Sprintf("instructions: x, publishes: [%s, %s]", a, b),
			fmt.Sprintf("instructions: x, publishes: [%s]", a),
			fmt.Sprintf("run: {command: x, ok: %s, fail: %s}", a, b),
			fmt.Sprintf("run: {command: x, ok: %s}", a),
			fmt.Sprintf("ask: {question: x, choices: {%s: {grant: {h%d: 1}}, %s: {}}}", a, other, b),
			fmt.Sprintf("publish: %s", a),
		}
		if !listed {
			bodies = append(bodies, fmt.Sprintf("for_each: {items: [one], start: inner, ok: [item.ok], done: %s}", a))
		}
		body := rapid.SampledFrom(bodies).Draw(t, "body")
		listed = listed || strings.HasPrefix(body, "for_each")
		also := rapid.SampledFrom([]string{"", "", fmt.Sprintf(", h%d.failed", other), fmt.Sprintf(", h%d.exhausted", other)}).Draw(t, "also")
		limit := rapid.SampledFrom([]string{
			"", "", ", max_activations: 1", ", max_activations: 3",
			fmt.Sprintf(`, when: "times('t%d') < 3"`, i), `, when: "event.payload == 'yes'"`,
		}).Draw(t, "limit")
		text += fmt.Sprintf("  h%d: {triggers: [t%d%s]%s, %s}\n", i, i, also, limit, body)
	}
	return text + "  worker: {triggers: [inner], run: {command: x, ok: item.ok, fail: lost}}\n" +
		"  owner: {triggers: [never], publish: LOOP_COMPLETE}\n"
}

// loadRandom passes over the few draws that the loader itself refuses.
func loadRandom(t *rapid.T) *hats.Workflow {
	text := randomWorkflow(t)
	t.Log(text)
	w, err := hats.Parse("w.yml", text)
	if err != nil {
		t.Skip(err)
	}
	return w
}

func TestEveryTraceReplays(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := loadRandom(t)
		replay(t, w, checker.Check(w, checker.Thorough))
	})
}

func TestNoRandomRunSurprisesTheChecker(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := loadRandom(t)
		report := checker.Check(w, checker.Thorough)
		for range 10 {
			run := randomRun(t, w)
			for _, topic := range run.deadEnds {
				if !slices.ContainsFunc(report.Findings, func(f checker.Finding) bool {
					return f.Rule == "dead-end" && strings.Contains(f.Message, " "+topic+",")
				}) {
					t.Fatalf("a run came to a dead end after %s, and the checker missed it", topic)
				}
			}
			if run.completed && (report.Fewest < 0 || report.Count(hats.Error) > 0) {
				t.Fatal("a run completed, and the checker saw no way to")
			}
			if !run.troubled && (run.turns > report.Most || run.completed && !run.rescued && run.turns < report.Fewest) {
				t.Fatalf("a run took %d turns; %s", run.turns, report.Turns())
			}
		}
	})
}

type outcome struct {
	// deadEnds lists the last topic of each scope that ran out of work.
	deadEnds            []string
	completed, troubled bool
	// rescued marks a run in which a hat failed, which may be a short cut.
	rescued bool
	turns   int
}

// randomRun plays the real loop, with real guards, for a while.
func randomRun(t *rapid.T, w *hats.Workflow) (o outcome) {
	loop, last := eventloop.New(w), ""
	ended := func(e *eventloop.Ending) {
		if e != nil && e.Reason == eventloop.DeadEnd {
			o.deadEnds = append(o.deadEnds, last)
		}
		o.troubled = o.troubled || e != nil && e.Reason != eventloop.Completed
	}
	var next eventloop.Input = eventloop.Started{Run: hats.RunInfo{Prompt: "yes"}}
	for i := 0; next != nil && i < 30; i++ {
		effects, err := loop.Step(time.Time{}, next)
		if err != nil {
			t.Fatal(err)
		}
		next = nil
		for _, effect := range effects {
			switch e := effect.(type) {
			case eventloop.Published:
				last, o.rescued = e.Topic, o.rescued || strings.HasSuffix(e.Topic, ".failed")
			case eventloop.Refused:
				o.troubled = true
			case eventloop.ItemEnded:
				ended(e.Ending)
			case eventloop.End:
				ended(&e.Ending)
				o.completed = e.Reason == eventloop.Completed
			case eventloop.Work, eventloop.Asked:
				next = randomReply(t, e)
			}
		}
	}
	o.turns = loop.Status().Iterations
	return o
}

func randomReply(t *rapid.T, request eventloop.Effect) eventloop.Input {
	word := rapid.SampledFrom([]string{"yes", "no"}).Draw(t, "payload")
	if q, asked := request.(eventloop.Asked); asked {
		return eventloop.Answer{Question: q.ID, Choice: rapid.SampledFrom(q.Choices).Draw(t, "choice").Topic, Text: word}
	}
	f := eventloop.Finished{Job: request.(eventloop.Work).Info().ID, Changed: true, Output: eventloop.PayloadOf(word)}
	if turn, ok := request.(eventloop.StartTurn); ok && len(turn.Permit.Topics) > 0 {
		f.Events = []eventloop.Event{{Topic: rapid.SampledFrom(turn.Permit.Topics).Draw(t, "topic"), Payload: f.Output}}
	} else {
		f.Exit = rapid.IntRange(0, 1).Draw(t, "exit")
	}
	if rapid.IntRange(0, 9).Draw(t, "luck") == 9 {
		f.Failure = "it broke"
	}
	return f
}
