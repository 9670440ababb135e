package ops

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/outbox"
	"github.com/ralph/ralph/internal/view/history"
)

// An Emission is events on one topic.
type Emission struct {
	Topic    string              `json:"topic"`
	Payloads []eventloop.Payload `json:"payloads"`
	// Wave has them worked side by side.
	Wave bool `json:"wave,omitempty"`
	// Run is as [Caller.Find] takes it. An agent's events belong to its turn.
	Run string `json:"run,omitempty"`
	// File, if set, is where they are written when no run can take them.
	File string `json:"file,omitempty"`
}

// A Receipt says where a message went.
type Receipt struct {
	To Recipient
	// File goes with ToFile. Wave is the id of a wave.
	File, Wave string
}

// A Recipient is what takes a message.
type Recipient string

// The recipients.
const (
	ToTurn       Recipient = "turn"
	ToLiveRun    Recipient = "live_run"
	ToStoppedRun Recipient = "stopped_run" // once it is continued
	ToNextRun    Recipient = "next_run"
	ToFile       Recipient = "file"
)

func receiptFrom(past *history.Run) Receipt {
	if past.Live {
		return Receipt{To: ToLiveRun}
	}
	return Receipt{To: ToStoppedRun}
}

// Emit publishes events, all or none: an agent's as its turn's, from whatever
// folder, and anybody else's to a run.
func (c Caller) Emit(e Emission) (receipt Receipt, _ error) {
	if c = c.recognised(); e.Wave && c.Job.WaveWorker {
		return receipt, errors.New("a wave's worker cannot start a wave; report with `ralph emit`")
	}
	events, err := e.events()
	if err != nil {
		return receipt, err
	}
	// No turn may publish guidance, so in another project it is meant for the run there.
	if c.IsAgent() && (e.Topic != eventloop.TopicGuidance || c.atWork()) {
		receipt, err = Receipt{To: ToTurn}, outbox.Publish(c.Job.Outbox, c.Job.Contract, events...)
	} else {
		receipt, err = c.inject(e, events)
	}
	receipt.Wave = events[0].WaveID
	return receipt, err
}

// atWork reports that the caller means the project of its own job.
func (c Caller) atWork() bool {
	project, err := c.Project()
	return err != nil || c.worksIn(project)
}

func (e Emission) events() ([]eventloop.Event, error) {
	if len(e.Payloads) == 0 {
		return nil, errors.New("there is nothing to emit; give a payload, which may be empty")
	}
	wave := fmt.Sprintf("w-%x-%d-0", time.Now().UnixNano(), os.Getpid())
	events := make([]eventloop.Event, len(e.Payloads))
	for i, payload := range e.Payloads {
		events[i] = eventloop.Event{Topic: e.Topic, Payload: payload}
		if e.Wave {
			events[i].Wave = eventloop.Wave{WaveID: wave, WaveIndex: i, WaveTotal: len(events)}
		}
		if err := outbox.Check(events[i]); err != nil {
			return nil, err
		}
	}
	return events, nil
}
