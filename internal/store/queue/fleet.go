package queue

import (
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/sys/files"
)

// A Fleet is what a queue knows of the workers that it has been given to.
type Fleet struct {
	// ID tells this queue from all others that use the same server or remote.
	ID        string `json:"id"`
	Server    string `json:"server"`
	Namespace string `json:"namespace"`
	Remote    string `json:"remote"`
	Terms     Terms  `json:"terms"`
	// Nights counts the submissions, and Trips the times that entries have been sent.
	Nights int `json:"nights"`
	Trips  int `json:"trips"`
	// Open says that the last night is not known to have ended. Halt is what ended it early.
	Open bool              `json:"open,omitempty"`
	Halt *eventloop.Ending `json:"halt,omitempty"`
	// Told is a digest of the roster that the night has, and Stop the stop that it has.
	Told string `json:"told,omitempty"`
	Stop Stop   `json:"stop,omitempty"`
}

// Terms are the flags of `ralph queue run` that workers heed. Temporal's history holds them too.
type Terms struct {
	// Jobs is 0 for as many as the workers take.
	Jobs    int       `json:"jobs,omitempty"`
	Until   time.Time `json:"until,omitzero"`
	Reserve float64   `json:"reserve,omitempty"`
	Watch   bool      `json:"watch,omitempty"`
	PR      bool      `json:"pr,omitempty"`
}

// Away is what is known of an entry while the workers have it.
type Away struct {
	// Seen is the commit on the state remote that the entry is a copy of.
	Seen string `json:"seen"`
	// Mailed is a digest of the messages that the night has been told of.
	Mailed string `json:"mailed,omitempty"`
	// Host is the machine that last had it.
	Host string `json:"host,omitempty"`
	// Snag says what holds it up there.
	Snag string `json:"snag,omitempty"`
}

// Snag returns what holds it up on the workers, or "".
func (e Entry) Snag() string {
	if e.Away == nil {
		return ""
	}
	return e.Away.Snag
}

// AtWork reports that a worker is driving the entry, or delivering it.
func (e Entry) AtWork() bool { return e.Away != nil && (e.State == Running || e.State == Done) }

// Abroad reports that workers may be running the queue.
func (q *Queue) Abroad() bool { return q.Fleet != nil && q.Fleet.Open }

// Envoy returns the seat of the process that is dealing with the workers.
func (s Store) Envoy() Seat { return Seat(s.path("envoy")) }

// HadWorkers reports that the queue has ever had any, and reads no file.
func (s Store) HadWorkers() bool { return files.Exists(string(s.Envoy())) }
