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
	if err := errors.Join(copyOnce(r.run.Journal(), filepath.Join(r.run.RewindingDir(), "journal.jsonl")), copyOnce(r.run.Journal(), next)); err != nil {
		return err
	}
	if err := r.cut(next); err != nil {
		return err
	}
	if err := history.WriteEventFile(r.workspace.Path(r.run.EventsFile()), next); err != nil {
		return err
	}
	return os.Rename(next, r.run.Journal())
}

// cut ends a journal after the last record to keep, and adds the records that a
// stop at that moment would have written.
func (r *rewinder) cut(file string) error {
	var player journal.Player
	length, err := playUpTo(&player, file, r.last)
	if err != nil {
		return err
	}
	out, _, err := journal.Append(file, length)
	if err != nil {
		return err
	}
	defer out.Close()
	for i, input := range closing(player.Loop.Status(), r.Iteration) {
		if err := out.Write(journal.Record{Seq: r.last + 1 + i, At: player.At, Input: input, Stand: r.stand, Rewound: true}); err != nil {
			return err
		}
	}
	return nil
}

// playUpTo returns the length of the records that it has played.
func playUpTo(player *journal.Player, file string, last int) (length int64, err error) {
	in, err := journal.Open(file)
	if err != nil {
		return 0, err
	}
	defer in.Close()
	for err == nil && player.Seq < last {
		var record journal.Record
		if record, err = in.Next(); err == nil {
			_, err = player.Play(record)
		}
	}
	return in.Offset(), err
}

func closing(status eventloop.Status, iteration int) []journal.Input {
	if status.Ending != nil && status.Ending.Reason.Final() {
		return nil
	} else if status.Ending != nil {
		return []journal.Input{{}} // a record that only marks the rewind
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
