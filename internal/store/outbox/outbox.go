// Package outbox carries events from `ralph emit` to the runner, in a file that
// belongs to one turn. The file is in the workspace, because agents' sandboxes
// block sockets and the git directory.
package outbox

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/text/jsonline"
)

// FileVar names the variable that holds a turn's outbox.
const FileVar = "RALPH_EVENTS_FILE"

// The most that one payload, and all the events of one turn, may hold.
const (
	MaxPayload = 1 << 20
	maxTurn    = 16 << 20
)

type line struct {
	eventloop.Event
	Time time.Time `json:"ts"`
}

// Append adds events in one write, so that concurrent writers do not interleave.
func Append(path string, events ...eventloop.Event) error {
	var lines bytes.Buffer
	for _, e := range events {
		text, err := jsonline.Marshal(line{e, time.Now().UTC()})
		if err != nil {
			return err
		}
		lines.Write(append(text, '\n'))
	}
	file, err := create(path, os.O_WRONLY|os.O_APPEND)
	if err != nil {
		return err
	}
	_, err = file.Write(lines.Bytes())
	return errors.Join(err, file.Close())
}

// Relink restores an outbox that the agent deleted, from the hard link that Open
// made beside the contract. Where a sandbox forbids that, Append makes a new file.
func Relink(path, contract string) {
	if _, err := os.Lstat(path); err != nil && contract != "" && os.MkdirAll(filepath.Dir(path), 0o755) == nil {
		_ = os.Link(spareOf(path, contract), path)
	}
}

func spareOf(path, contract string) string {
	return filepath.Join(filepath.Dir(contract), filepath.Base(path))
}

func create(path string, flags int) (*os.File, error) {
	file, err := os.OpenFile(path, flags|os.O_CREATE, 0o600)
	if !errors.Is(err, os.ErrNotExist) {
		return file, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	return os.OpenFile(path, flags|os.O_CREATE, 0o600)
}

// An Outbox is the runner's end. It holds the file open, so that events
// survive an agent that deletes it.
type Outbox struct {
	Path string
	file *os.File
}

// Open makes an empty outbox, and a hard link for [Relink] if the file system allows.
func Open(path, contract string) (*Outbox, error) {
	file, err := create(path, os.O_RDWR|os.O_TRUNC)
	if spare := spareOf(path, contract); errors.Is(os.Link(path, spare), os.ErrExist) {
		// A rewound run uses its jobs' numbers again.
		os.Remove(spare)
		_ = os.Link(path, spare)
	}
	return &Outbox{Path: path, file: file}, err
}

// Collect returns the turn's events and removes the file from the workspace. The
// hard link stays among the turn's logs, because on ext4 each freed inode slows
// the making of the next file.
func (o *Outbox) Collect() ([]eventloop.Event, error) {
	defer os.Remove(o.Path)
	defer o.file.Close()
	var source io.Reader = o.file
	if again := o.recreated(); again != nil {
		defer again.Close()
		source = io.MultiReader(o.file, again)
	}
	raw, err := io.ReadAll(io.LimitReader(source, maxTurn+1))
	if err != nil {
		return nil, err
	}
	if len(raw) > maxTurn {
		return nil, fmt.Errorf("the turn's events exceed the limit of %d MiB; put long text in a file and name it", maxTurn>>20)
	}
	return parse(raw)
}

// recreated opens the file now at the path, if it is not the one held open.
func (o *Outbox) recreated() *os.File {
	held, _ := o.file.Stat()
	if current, err := os.Stat(o.Path); err != nil || os.SameFile(held, current) || !current.Mode().IsRegular() {
		return nil
	}
	again, _ := os.Open(o.Path)
	return again
}

func parse(raw []byte) (events []eventloop.Event, err error) {
	for text := range bytes.Lines(raw) {
		if len(bytes.TrimSpace(text)) == 0 {
			continue
		}
		var e eventloop.Event
		if err := json.Unmarshal(text, &e); err != nil {
			return nil, fmt.Errorf("event %d in $%s is not JSON (%w); publish with `ralph emit`", len(events)+1, FileVar, err)
		}
		if err := Check(e); err != nil {
			return nil, err
		}
		events = append(events, e)
	}
	return events, nil
}
