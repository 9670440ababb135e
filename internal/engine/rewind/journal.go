package rewind

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/view/history"
)

// moveLogs sets aside the files of the later jobs, whose numbers will be used again.
func (r *rewinder) moveLogs() error {
	from, to := filepath.Dir(r.run.JobFile(0, "")), filepath.Join(r.run.RewindingDir(), "jobs")
	entries, err := os.ReadDir(from)
	if err := errors.Join(err, os.MkdirAll(to, 0o700)); err != nil {
		return err
	}
	for _, entry := range entries {
		number, _, _ := strings.Cut(entry.Name(), ".")
		if job, _ := strconv.Atoi(number); job > r.lastJob {
			err = errors.Join(err, os.Rename(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())))
		}
	}
	return err
}

// cutJournal replaces the journal, and the events file that is a view of it.
func (r *rewinder) cutJournal() error {
	next := filepath.Join(r.run.RewindingDir(), "next.jsonl")
	os.Remove(next)
	err := errors.Join(copyOnce(r.run.Journal(), filepath.Join(r.run.RewindingDir(), "journal.jsonl")), copyOnce(r.run.Journal(), next))
	if err != nil {
		return err
	}
	events, err := history.CreateEventFile(r.workspace.Path(r.run.EventsFile()))
	if err != nil {
		return err
	}
	defer events.Close()
	c := cutter{events: events, stand: r.stand}
	if err := c.cut(next, r.last, r.Iteration); err != nil {
		return err
	}
	return os.Rename(next, r.run.Journal())
}

type cutter struct {
	player journal.Player
	log    history.EventLog
	events *history.EventFile
	stand  *journal.Stand
}

// cut ends a journal after a record, and adds the records that a stop at that
// moment would have written.
func (c *cutter) cut(file string, last, iteration int) error {
	length, err := c.replay(file, last)
	if err != nil {
		return err
	}
	out, _, err := journal.Append(file, length)
	if err != nil {
		return err
	}
	defer out.Close()
	inputs := closing(c.player.Loop.Status(), iteration)
	if len(inputs) == 0 && !c.player.Loop.Status().Ending.Reason.Final() {
		inputs = []journal.Input{{}}
	}
	for _, input := range inputs {
		record := journal.Record{Seq: c.player.Seq + 1, At: c.player.At, Input: input, Stand: c.stand, Rewound: true}
		if err := errors.Join(c.play(record), out.Write(record)); err != nil {
			return err
		}
	}
	return nil
}

func (c *cutter) replay(file string, last int) (length int64, err error) {
	in, err := journal.Open(file)
	if err != nil {
		return 0, err
	}
	defer in.Close()
	for err == nil && c.player.Seq < last {
		var record journal.Record
		if record, err = in.Next(); err == nil {
			err = c.play(record)
		}
	}
	return in.Offset(), err
}

func (c *cutter) play(record journal.Record) error {
	step, err := c.player.Play(record)
	if err != nil {
		return err
	}
	return c.events.Append(c.log.Entries(step))
}

func closing(status eventloop.Status, iteration int) []journal.Input {
	if status.Ending != nil {
		return nil
	}
	ending := eventloop.Ending{Reason: eventloop.Stopped, Detail: fmt.Sprintf("it was rewound to the end of iteration %d", iteration)}
	if iteration == 0 {
		ending.Detail = "it was rewound to its start"
	}
	inputs := []journal.Input{{Stop: &eventloop.Stop{Ending: ending, Now: true}}}
	for _, job := range status.Running {
		inputs = append(inputs, journal.Input{Finished: &eventloop.Finished{Job: job.ID, Interrupted: true}})
	}
	return inputs
}
