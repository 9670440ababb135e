package ops_test

import (
	"strings"
	"testing"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/outbox"
	"github.com/ralph/ralph/internal/store/workspace"
)

func emission(topic string, texts ...string) ops.Emission {
	e := ops.Emission{Topic: topic}
	for _, text := range texts {
		e.Payloads = append(e.Payloads, eventloop.PayloadOf(text))
	}
	return e
}

func guidanceIn(t *testing.T, run ops.Run) (texts []string) {
	replay(t, run, func(step journal.Step) {
		if step.Started != nil {
			texts = append(texts, step.Started.Guidance...)
		} else if step.Guidance != nil {
			texts = append(texts, step.Guidance.Text)
		}
	})
	return texts
}

func TestGuidanceIsNeverLost(t *testing.T) {
	for name, steer := range map[string]func(project, ops.Run, string) (ops.Receipt, error){
		"steer": func(_ project, run ops.Run, text string) (ops.Receipt, error) { return run.Steer(text) },
		"emit": func(p project, _ ops.Run, text string) (ops.Receipt, error) {
			return p.Emit(emission(eventloop.TopicGuidance, text))
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			run := p.asking()
			refused(t, errOf(steer(p, run, " \n")), "the guidance is empty")
			refused(t, errOf(steer(p, run, strings.Repeat("x", outbox.MaxPayload))), "exceeds the limit")
			equal(t, testkit.Must(steer(p, run, "Use oak")).To, ops.ToStoppedRun)
			again := continued(run)
			again.Auto = new(true)
			p.drive(again, eventloop.Completed)
			equal(t, guidanceIn(t, run), []string{"Use oak"})

			equal(t, testkit.Must(steer(p, run, "Use pine")).To, ops.ToNextRun)
			equal(t, guidanceIn(t, p.asking()), []string{"Use pine"})
		})
	}
}

func TestEventsGoAllOrNone(t *testing.T) {
	p := newProject(t)
	run := p.asking()
	refused(t, errOf(p.Emit(emission(eventloop.TopicGuidance, "Use oak", ""))), "the guidance is empty")
	refused(t, errOf(p.Emit(emission("two words", ""))), "is not a topic")
	refused(t, errOf(p.Emit(emission("note"))), "nothing to emit")
	equal(t, len(run.Inbox().Messages()), 0)

	wave := emission("note", "a", "b")
	wave.Wave = true
	receipt := testkit.Must(p.Emit(wave))
	equal(t, run.Inbox().Messages()[1].Injected.Wave, eventloop.Wave{WaveID: receipt.Wave, WaveIndex: 1, WaveTotal: 2})
	p.Job.WaveWorker = true
	refused(t, errOf(p.Emit(wave)), "cannot start a wave")
}

func TestWithNoRunAnEventGoesToAFile(t *testing.T) {
	p := newProject(t)
	p.Dir = p.path("docs")
	e := emission("note", "hello")
	equal(t, testkit.Must(p.Emit(e)), ops.Receipt{To: ops.ToFile, File: p.path("../" + workspace.DefaultEvents)})
	e.File = "own.jsonl"
	equal(t, testkit.Must(p.Emit(e)), ops.Receipt{To: ops.ToFile, File: "own.jsonl"})
	p.sh("grep hello own.jsonl; grep hello ../.ralph/events.jsonl")
}
