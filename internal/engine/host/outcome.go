package host

import (
	"os"
	"slices"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v4"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/agent/backend"
	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/text/phrase"
)

// An endedTurn is all that came back from an agent.
type endedTurn struct {
	turn  eventloop.StartTurn
	agent backend.Agent
	stream.TurnResult
	events    []eventloop.Event
	malformed error
	took      time.Duration
}

// reportTurn converts a turn's result to the record that the core is given.
func (h *Host) reportTurn(t endedTurn, when moment) (journal.Record, error) {
	if t.Capped {
		t.Failure = cappedFailure(t.emitted())
	}
	resumed, open := h.placeInTalk(&t)
	cost, estimated := t.agent.Cost(t.Usage, h.workflow().Prices)
	record := newRecord(eventloop.Finished{CostUSD: cost, Events: t.emitted(), LastLine: lastLine(t.Final)})
	record.Turn = &journal.Turn{
		Backend: t.agent.Name, InputTokens: t.Usage.Input, CachedTokens: t.Usage.Cached, OutputTokens: t.Usage.Output,
		Estimated: estimated, Unpriced: !estimated && !t.Usage.CostReported, Uncounted: t.Uncounted,
	}
	f := record.Finished
	record.Notices = h.spendingNotices(t)
	if t.Failure != nil {
		h.classify(f, t.turn, *t.Failure)
	} else if t.malformed != nil {
		f.Failure = t.malformed.Error()
	}
	failure := f.Failure
	changed, err := h.settle(&record, t.turn.Job, when)
	// An agent whose edits were undone would go on believing in them.
	if record.Turn.Resumed = resumed; f.Failure == failure {
		record.Turn.Conversation = open
	}
	if denial := t.Denial(); denial != nil && t.Failure == nil {
		if f.Changed || len(f.Events) > 0 || f.Failure != "" {
			record.Notices = append(record.Notices, t.turn.Hat+" was denied the use of "+strings.Join(t.Denied, ", "))
		} else {
			h.classify(f, t.turn, *denial)
		}
	}
	f.Code = h.codeAfter(t, changed)
	f.Instant = t.Failure != nil && t.Failure.Class == stream.Crash && !f.Changed && h.complainedAtOnce(t)
	if f.Interrupted || f.Trouble != nil || f.Failure != "" {
		f.Leftovers = leftovers(f, changed)
	}
	return record, err
}

// emitted adds the <event> tags in the agent's text to what it sent with
// `ralph emit`, unless they only repeat it.
func (t endedTurn) emitted() []eventloop.Event {
	events := t.events
	for _, tag := range t.Tags {
		if !slices.ContainsFunc(t.events, func(e eventloop.Event) bool { return e.Topic == tag.Topic }) {
			events = append(events, eventloop.Event{Topic: tag.Topic, Payload: eventloop.PayloadOf(tag.Body)})
		}
	}
	return events
}

// lastLine leaves out a line that is too long to be a promise.
func lastLine(text string) string {
	const longest = 200
	text = strings.TrimSpace(text)
	line := strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
	if len(line) > longest {
		return ""
	}
	return line
}

// classify decides whether a turn failed, and if so whether the backend or the
// hat is at fault.
func (h *Host) classify(f *eventloop.Finished, turn eventloop.StartTurn, failure stream.Failure) {
	trouble := &eventloop.Trouble{Class: string(failure.Class), Message: failure.Message, Lasts: failure.Lasts}
	switch class := failure.Class; {
	case class == stream.Interrupted:
		f.Interrupted = true
	case class.Passing():
		trouble.Until, trouble.Stated = failure.ResetAt.UTC(), true
		if now := time.Now().UTC(); !failure.ResetAt.After(now) {
			trouble.Until, trouble.Stated = now.Add(backoffDelay(h.workflow().Loop.ProviderBackoff, turn.Troubles)), false
		}
		f.Trouble = trouble
	case class == stream.Login || class == stream.Setup || class == stream.Permission:
		f.Trouble = trouble
	default:
		f.Failure = strings.ReplaceAll(string(class), "_", " ") + ": " + failure.Message
	}
}

// backoffDelay returns how long to wait after a provider's failure. The wait doubles
// with each earlier failure, and has jitter.
func backoffDelay(first time.Duration, earlier int) time.Duration {
	const longest, enough = 10 * time.Minute, 64
	b := backoff.NewExponentialBackOff(backoff.WithInitialInterval(first), backoff.WithMultiplier(2),
		backoff.WithMaxInterval(max(first, longest)), backoff.WithMaxElapsedTime(0))
	for range min(earlier, enough) {
		b.NextBackOff()
	}
	return b.NextBackOff()
}

// complainedAtOnce reports a CLI that said what was wrong before it did any work.
func (h *Host) complainedAtOnce(t endedTurn) bool {
	const instant = 5 * time.Second
	stderr, err := os.Stat(h.run.JobFile(t.turn.ID, "stderr"))
	return t.took < instant && t.Usage.Output == 0 && (t.agent.Format() != stream.Plain || err == nil && stderr.Size() > 0)
}

func leftovers(f *eventloop.Finished, changed []string) string {
	var text string
	if f.Interrupted || f.Trouble != nil && len(changed) > 0 {
		text = "An earlier try at these events was interrupted, and anything that it emitted was dropped. "
	}
	if len(changed) > 0 {
		text += "That try's edits are still in place, so check them before you go on: " + phrase.Paths(changed)
	}
	return strings.TrimSpace(text)
}
