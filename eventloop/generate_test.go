package eventloop

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"pgregory.net/rapid"

	"github.com/ralph/ralph/hats"
)

const promise = "LOOP_COMPLETE"

// randomWorkflow draws a small workflow with every kind of hat. Hat hN is
// triggered by tN, and sometimes by another hat's failure.
func randomWorkflow(t *rapid.T) *hats.Workflow {
	n := rapid.IntRange(1, 5).Draw(t, "hats")
	topic := func() string { return fmt.Sprintf("t%d", rapid.IntRange(0, n+1).Draw(t, "topic")) }
	pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "option") }
	text := pick("version: 1\n", "") + "backpressure: {gates: [{name: g, command: c, on: [t1, LOOP_COMPLETE]}]}\n" +
		"event_loop: {starting_event: t0, max_iterations: 25, max_consecutive_failures: 2, provider_patience_secs: 5}\nhats:\n"
	for i := range n {
		engine := fmt.Sprintf("h%d", (i+1)%n)
		body := pick(
			fmt.Sprintf("instructions: x, publishes: [%s, %s, %s]", topic(), topic(), pick(promise, topic())),
			fmt.Sprintf("instructions: x, publishes: [%s], default_publishes: %s, concurrency: 2", topic(), topic()),
			fmt.Sprintf("run: {command: c, ok: %s%s}", pick(promise, topic()), pick("", ", fail: "+topic())),
			fmt.Sprintf("ask: {question: q, choices: {%s: {grant: {%s: 1}}}}", topic(), engine),
			fmt.Sprintf("publish: {topic: %s}", topic()),
			fmt.Sprintf("for_each: {items: [a, b], concurrency: %s, isolate: %s, start: %s, ok: [%s], failed: [u], done: %s}",
				pick("1", "2"), pick("true", "false"), topic(), topic(), topic()))
		text += fmt.Sprintf("  h%d: {triggers: [t%d%s], %s%s}\n", i, i,
			pick("", "", ", "+engine+suffixFailed, ", "+engine+suffixExhausted), pick("", "max_activations: 1, ", "max_activations: 3, "), body)
	}
	w, err := hats.Parse("random.yml", text+fmt.Sprintf("  owner: {triggers: [t%d], publishes: [%s], instructions: x}\n", n, promise))
	if err != nil {
		t.Skip(err)
	}
	t.Log(text)
	return w
}

// A world plays agents, commands and people at random, and keeps the record.
type world struct {
	*rapid.T
	loop    *Loop
	now     time.Time
	work    []Work
	history []moment
	serial  int
}

type moment struct {
	at      time.Time
	input   Input
	effects []Effect
}

// mostSteps is far more than any run of a random workflow needs.
const mostSteps = 20000

// playRandomly takes a run to an ending, through up to that many resumes.
func playRandomly(t *rapid.T, resumes int, after func(*world)) *world {
	w := &world{T: t, loop: New(randomWorkflow(t)), now: epoch}
	w.step(Started{})
	for len(w.history) < mostSteps {
		after(w)
		switch ending := w.loop.Status().Ending; {
		case ending == nil:
			w.step(w.next())
		case ending.Reason.Final() || resumes == 0:
			return w
		default:
			resumes--
			w.step(Resumed{Grants: map[string]int{"h0": 1}})
		}
	}
	t.Fatal("the run does not end")
	return nil
}

func (w *world) step(in Input) {
	w.now = w.now.Add(time.Second)
	effects, err := w.loop.Step(w.now, in)
	if err != nil {
		w.Fatalf("%#v: %v", in, err)
	}
	w.history = append(w.history, moment{w.now, in, effects})
	for _, effect := range effects {
		if work, ok := effect.(Work); ok {
			w.work = append(w.work, work)
		}
	}
}

func (w *world) oneIn(n int) bool { return rapid.IntRange(1, n).Draw(w.T, "chance") == n }

func (w *world) next() Input {
	status := w.loop.Status()
	switch {
	case w.oneIn(40):
		return Stop{Ending: Ending{Reason: Interrupted}, Now: true}
	case w.oneIn(40):
		return Guidance{Text: "advice"}
	case len(w.work) > 0:
		at := rapid.IntRange(0, len(w.work)-1).Draw(w.T, "job")
		work := w.work[at]
		w.work = slices.Delete(w.work, at, at+1)
		return w.finish(work, status.Stopping)
	case status.Wait != nil:
		return Tick{}
	case len(status.Questions) > 0 && len(w.history) > 200:
		// A person could keep a cycle going for ever, but this one tires.
		return Stop{Ending: Ending{Reason: Waiting}}
	case len(status.Questions) > 0:
		answer := Answer{Question: status.Questions[0].ID, Text: "yes"}
		for _, choice := range status.Questions[0].Choices {
			answer.Choice = choice.Topic
		}
		return answer
	}
	w.Fatal("the run has not ended, and waits for nothing")
	return nil
}

func (w *world) finish(work Work, stopping bool) Finished {
	f := Finished{Job: work.Info().ID, Changed: w.oneIn(2), Output: w.payload(), Gist: "the same"}
	turn, isTurn := work.(StartTurn)
	switch {
	case stopping && w.oneIn(2):
		f.Interrupted = true
	case w.oneIn(8):
		f.Failure = "it broke"
	case isTurn && w.oneIn(10):
		f.Trouble = &Trouble{Class: "overload", Until: w.now.Add(2 * time.Second)}
	case isTurn:
		f.Events, f.Code = w.emissions(turn), SameCode
		if f.Changed && w.oneIn(2) {
			f.Code = fmt.Sprint(f.Job)
		}
	case w.oneIn(4):
		f.Exit = 1
	}
	return f
}

func (w *world) emissions(turn StartTurn) (events []Event) {
	for _, topic := range turn.Permit.Topics {
		if !strings.Contains(topic, "*") && !w.oneIn(3) {
			events = append(events, Event{Topic: topic, Payload: w.payload(), Wave: Wave{WaveID: textIf(w.oneIn(3), "w")}})
		}
	}
	if w.oneIn(20) {
		events = append(events, Event{Topic: TopicQuestion, Payload: w.payload()})
	}
	return events
}

// payload is never the same twice, so that an event can be followed.
func (w *world) payload() Payload {
	w.serial++
	return PayloadOf(w.serial)
}
