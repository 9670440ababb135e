// Package queue stores a checkout's queue of specs, beside its journals. All the
// entries are in one file, which is replaced whole under a lock, so a change to
// several is never half made. Their specs are in files of their own.
package queue

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
)

const (
	// Format is the version of the queues that this program writes.
	Format = 1
	// MostEntries is how many a queue holds.
	MostEntries = 2000
)

// A Queue is all that is stored, but for the specs.
type Queue struct {
	Format int `json:"format"`
	// Entries are in the order in which they were added.
	Entries []Entry `json:"entries"`
	// MaxCostUSD is the cap on them all, or 0. RemovedUSD is what still counts
	// against it of entries that are gone.
	MaxCostUSD float64 `json:"max_cost_usd,omitempty"`
	RemovedUSD float64 `json:"removed_usd,omitempty"`
	// Stop, if set, asks the process that runs the queue to end.
	Stop Stop `json:"stop,omitempty"`
	// Began is when it was last set running. Ended is how that ended, or "" before then and after a KILL.
	Began time.Time        `json:"began_at,omitzero"`
	Ended eventloop.Reason `json:"ended,omitempty"`
	// Fleet is nil unless it has been run with --temporal.
	Fleet *Fleet `json:"fleet,omitempty"`
}

// A Stop says when the queue is to end.
type Stop string

// The kinds of stop.
const (
	AfterTurn Stop = "after_turn"
	AtOnce    Stop = "now"
)

// Entry returns the entry with an id, or nil.
func (q *Queue) Entry(id string) *Entry {
	for i := range q.Entries {
		if q.Entries[i].ID == id {
			return &q.Entries[i]
		}
	}
	return nil
}

// A Store is the path of a queue's folder.
type Store string

// Of returns the store of a checkout. It creates nothing.
func Of(checkout *workspace.Workspace) Store { return Store(filepath.Join(checkout.State, "queue")) }

func (s Store) path(names ...string) string { return filepath.Join(string(s), filepath.Join(names...)) }

func (s Store) file() string { return s.path("queue.json") }

// Log returns the path of what the queue printed in the background.
func (s Store) Log() string { return s.path("console.log") }

// Read returns the queue as it is now. It waits for nobody.
func (s Store) Read() (*Queue, error) {
	q, _, err := s.read()
	return q, err
}

func (s Store) read() (*Queue, []byte, error) {
	q := &Queue{Format: Format}
	raw, err := os.ReadFile(s.file())
	if errors.Is(err, fs.ErrNotExist) {
		return q, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	err = json.Unmarshal([]byte(files.Decode(raw)), q) // a person may have mended it
	switch {
	case q.Format > Format:
		return nil, nil, fmt.Errorf("the queue in %s has format %d, and this ralph reads up to %d; use a newer ralph", s, q.Format, Format)
	case err != nil:
		return nil, nil, fmt.Errorf("%s is damaged: %w; mend it, or move it away to start an empty queue, which leaves the branches and runs as they are", s.file(), err)
	}
	return q, raw, nil
}

// Update stores what change makes of the queue, durably, unless it fails. No
// other process changes the queue meanwhile.
func (s Store) Update(change func(*Queue) error) error {
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return err
	}
	unlock, err := files.Lock(s.path("lock"))
	if err != nil {
		return err
	}
	defer unlock()
	q, before, err := s.read()
	if err != nil {
		return err
	}
	if err := change(q); err != nil {
		return err
	}
	if len(q.Entries) > MostEntries {
		return fmt.Errorf("a queue holds at most %d entries; `ralph queue remove --done` makes room", MostEntries)
	}
	after, err := json.Marshal(q)
	if err != nil || bytes.Equal(before, after) {
		return err
	}
	return files.Replace(s.file(), after, 0o600)
}

// UpdateEntry is Update for one entry, which it returns as stored.
func (s Store) UpdateEntry(id string, change func(*Entry)) (stored Entry, err error) {
	err = s.Update(func(q *Queue) error {
		e := q.Entry(id)
		if e == nil {
			return fmt.Errorf("the entry %s has been removed", id)
		}
		change(e)
		stored = *e
		return nil
	})
	return stored, err
}
