// Package quota lets the runs of a project tell each other what they have learnt
// of a backend's quota. It is advice: what cannot be read is taken as not said.
package quota

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/sys/files"
)

// A Board is a folder with the latest word on each backend.
type Board string

// A Refusal is a usage limit that a run has met.
type Refusal struct {
	eventloop.Trouble
	At time.Time `json:"at"`
	// Root and Run say which run that was.
	Root string `json:"root"`
	Run  string `json:"run"`
}

// A Reading is how much of a subscription was used at some time.
type Reading struct {
	stream.Quota
	At time.Time `json:"at"`
}

// Refusal returns the last that was posted for a backend with its model and
// arguments, since a limit may be one model's.
func (b Board) Refusal(backend eventloop.Backend) Refusal {
	if !files.Exists(string(b)) {
		return Refusal{} // this is asked before every turn, and naming the file costs more
	}
	return read[Refusal](b.refusalFile(backend))
}

// PostRefusal replaces a backend's refusal. The zero one lifts it.
func (b Board) PostRefusal(backend eventloop.Backend, r Refusal) error {
	return write(b.refusalFile(backend), r)
}

// Reading returns the last that was posted for a CLI.
func (b Board) Reading(cli string) Reading { return read[Reading](b.file("reading", cli)) }

// PostReading replaces a CLI's reading.
func (b Board) PostReading(cli string, r Reading) error { return write(b.file("reading", cli), r) }

// Below returns the window that has less than a share left, if one has. Of
// several, it is the last to reset.
func (r Reading) Below(share float64, now time.Time) (low stream.Window, found bool) {
	const rounding = 1e-9
	for _, w := range r.Windows {
		if w.ResetAt.IsZero() {
			w.ResetAt = r.At.Add(w.Length) // at the latest
		}
		if 1-w.Used < share-rounding && w.ResetAt.After(now) && w.ResetAt.After(low.ResetAt) {
			low, found = w, true
		}
	}
	return low, found
}

func (b Board) refusalFile(backend eventloop.Backend) string {
	return b.file("refusal", append([]string{backend.Name, backend.Model, backend.Command}, backend.Args...)...)
}

func (b Board) file(kind string, key ...string) string {
	return filepath.Join(string(b), fmt.Sprintf("%s-%.8x.json", kind, sha256.Sum256(fmt.Appendf(nil, "%q", key))))
}

func read[T any](path string) (posted T) {
	if files.ReadJSON(path, &posted) == nil {
		return posted
	}
	return *new(T)
}

func write[T any](path string, posted T) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return files.ReplaceJSON(path, posted)
}
