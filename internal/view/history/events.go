package history

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/text/jsonline"
)

// The topics of entries that describe the run and are never routed.
const (
	TopicSummary   = "iteration.summary"
	TopicTerminate = "loop.terminate"
)

// An EventEntry is one event, with ralph-orchestrator's field names.
type EventEntry struct {
	Time      time.Time `json:"ts"`
	Iteration int       `json:"iteration"`
	// Hat published the event. It is "loop" for the engine or a person.
	Hat       string            `json:"hat"`
	Topic     string            `json:"topic"`
	Triggered string            `json:"triggered,omitempty"`
	Payload   eventloop.Payload `json:"payload"`

	Item    string `json:"item,omitempty"`
	Scope   string `json:"scope,omitempty"`
	Default bool   `json:"default,omitempty"`
	eventloop.Wave
}

// An EventLog turns the steps of one run into the entries that `ralph events`
// prints and that scripts read from the events file.
type EventLog struct {
	iteration int
	turns     int
	began     time.Time
}

// Entries returns those of the next step.
func (l *EventLog) Entries(step journal.Step) (entries []EventEntry) {
	if step.Started != nil {
		l.began = step.At
	}
	add := func(e EventEntry) {
		e.Time, e.Iteration, e.Hat, e.Payload = step.At, l.iteration, cmp.Or(e.Hat, "loop"), cmp.Or(e.Payload, `""`)
		entries = append(entries, e)
	}
	if turn, spent := step.SpentTurn(); spent {
		l.iteration = turn.Iteration
		l.turns++
		add(EventEntry{Topic: TopicSummary, Payload: summary(step), Item: turn.Item, Scope: turn.Scope})
	}
	for _, effect := range step.Effects {
		switch e := effect.(type) {
		case eventloop.Published:
			add(EventEntry{Hat: e.Source, Topic: e.Topic, Triggered: e.Triggered, Payload: e.Payload,
				Item: e.Item, Scope: e.Scope, Default: e.Default, Wave: e.Wave})
		case eventloop.End:
			add(EventEntry{Topic: TopicTerminate, Payload: l.termination(e.Ending, step.At)})
		}
	}
	return entries
}

func summary(step journal.Step) eventloop.Payload {
	turn := cmp.Or(step.Turn, &journal.Turn{})
	return eventloop.PayloadOf(fmt.Sprintf(
		`{"duration_ms":%d,"cost_usd":%g,"input_tokens":%d,"output_tokens":%d,"cache_read_tokens":%d}`,
		step.At.Sub(step.Ended.Since).Milliseconds(), step.Finished.CostUSD, turn.InputTokens, turn.OutputTokens, turn.CachedTokens))
}

func (l *EventLog) termination(e eventloop.Ending, at time.Time) eventloop.Payload {
	return eventloop.PayloadOf(fmt.Sprintf(
		"## Reason\n%s\n\n## Status\n%s\n\n## Summary\n- Iterations: %d\n- Duration: %s\n- Exit code: %d",
		e.Reason, e.Detail, l.turns, at.Sub(l.began).Round(time.Second), e.Reason.ExitCode()))
}

// MarshalEvents returns entries as the lines of an events file.
func MarshalEvents(entries []EventEntry) []byte {
	var lines bytes.Buffer
	for _, e := range entries {
		// Every payload has been through the journal's encoder already.
		line, _ := jsonline.Marshal(e)
		lines.Write(append(line, '\n'))
	}
	return lines.Bytes()
}

// ParseEvents reads an events file, and counts the lines that are not events.
func ParseEvents(raw []byte) (entries []EventEntry, malformed int) {
	for line := range bytes.Lines(raw) {
		var e EventEntry
		switch {
		case len(bytes.TrimSpace(line)) == 0:
		case json.Unmarshal(line, &e) != nil || e.Topic == "":
			malformed++
		default:
			e.Payload = cmp.Or(e.Payload, `""`)
			entries = append(entries, e)
		}
	}
	return entries, malformed
}
