package history

import (
	"cmp"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/ralph/ralph/internal/store/journal"
)

// An EventFile is the file of entries that scripts read. It is only a view of the
// journal, so it is written anew at each resume, and put back when an agent deletes it.
type EventFile struct {
	path string
	file *os.File
}

// CreateEventFile makes an empty events file.
func CreateEventFile(path string) (*EventFile, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	return &EventFile{path, file}, nil
}

// WriteEventFile makes the events file of a whole journal.
func WriteEventFile(path, journalFile string) error {
	events, err := CreateEventFile(path)
	if err != nil {
		return err
	}
	defer events.Close()
	var log EventLog
	_, replayErr := new(journal.Player).Replay(journalFile, func(step journal.Step) {
		if err == nil {
			err = events.Append(log.Entries(step))
		}
	})
	return cmp.Or(replayErr, err)
}

// Append adds entries.
func (f *EventFile) Append(entries []EventEntry) error {
	if len(entries) == 0 {
		return nil
	}
	_, err := f.file.Write(MarshalEvents(entries))
	return err
}

// Restore puts the file back if it is gone.
func (f *EventFile) Restore() error {
	if _, err := os.Lstat(f.path); !errors.Is(err, os.ErrNotExist) {
		return nil
	}
	fresh, err := CreateEventFile(f.path)
	if err != nil {
		return err
	}
	deleted := f.file
	defer deleted.Close()
	f.file = fresh.file
	_, err = io.Copy(f.file, io.NewSectionReader(deleted, 0, math.MaxInt64))
	return err
}

// Close closes the file.
func (f *EventFile) Close() error { return f.file.Close() }
