// Package outbox carries an agent's events and declarations to the runner, in a
// file that belongs to one turn. The file is in the workspace, because agents'
// sandboxes block sockets and the git directory.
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
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/files"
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

type declarationLine struct {
	Declared *job.Declaration `json:"declared"`
}

// Contents is what a turn put in its outbox.
type Contents struct {
	Events   []eventloop.Event
	Declared []job.Declaration
}

// Publish adds events, all or none. It holds them to the turn's contract, while the agent can still correct them.
func Publish(path, contract string, events ...eventloop.Event) (err error) {
	c, admitted := ReadContract(contract), make([]eventloop.Event, len(events))
	for i, e := range events {
		if admitted[i], err = c.Admit(e); err != nil {
			return err
		}
	}
	Relink(path, contract)
	return Append(path, admitted...)
}

// Append adds events.
func Append(path string, events ...eventloop.Event) error {
	return appendLines(path, events, func(e eventloop.Event) line { return line{e, time.Now().UTC()} })
}

// Declare adds declarations of changed tests.
func Declare(path string, list ...job.Declaration) error {
	return appendLines(path, list, func(d job.Declaration) declarationLine { return declarationLine{&d} })
}

// appendLines makes one write, so that concurrent writers do not interleave.
func appendLines[T, L any](path string, values []T, lineOf func(T) L) error {
	var lines bytes.Buffer
	for _, value := range values {
		text, err := jsonline.Marshal(lineOf(value))
		if err != nil {
			return err
		}
		lines.Write(append(text, '\n'))
	}
	file, err := files.Create(path, os.O_WRONLY|os.O_APPEND, 0o755)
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

// An Outbox is the runner's end. It holds the file open, so that events
// survive an agent that deletes it.
type Outbox struct {
	Path string
	file *os.File
}

// Open makes an empty outbox, and a hard link for [Relink] if the file system allows.
func Open(path, contract string) (*Outbox, error) {
	file, err := files.Create(path, os.O_RDWR|os.O_TRUNC, 0o755)
	if spare := spareOf(path, contract); errors.Is(os.Link(path, spare), os.ErrExist) {
		// A rewound run uses its jobs' numbers again.
		os.Remove(spare)
		_ = os.Link(path, spare)
	}
	return &Outbox{Path: path, file: file}, err
}

// Collect returns the turn's contents and removes the file from the workspace. The
// hard link stays among the turn's logs, because on ext4 each freed inode slows
// the making of the next file.
func (o *Outbox) Collect() (Contents, error) {
	defer os.Remove(o.Path)
	defer o.file.Close()
	var source io.Reader = o.file
	if again := o.recreated(); again != nil {
		defer again.Close()
		source = io.MultiReader(o.file, again)
	}
	raw, err := io.ReadAll(io.LimitReader(source, maxTurn+1))
	if err != nil {
		return Contents{}, err
	}
	if len(raw) > maxTurn {
		return Contents{}, fmt.Errorf("the turn's events exceed the limit of %d MiB; put long text in a file and name it", maxTurn>>20)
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

func parse(raw []byte) (c Contents, err error) {
	for text := range bytes.Lines(raw) {
		if len(bytes.TrimSpace(text)) == 0 {
			continue
		}
		var d declarationLine
		if json.Unmarshal(text, &d) == nil && d.Declared != nil {
			// An agent can declare, and never approve.
			c.Declared = append(c.Declared, job.Declaration{Name: d.Declared.Name, Why: d.Declared.Why})
			continue
		}
		var e eventloop.Event
		if err := json.Unmarshal(text, &e); err != nil {
			return Contents{}, fmt.Errorf("event %d in $%s is not JSON (%w); publish with `ralph emit`", len(c.Events)+1, FileVar, err)
		}
		if err := Check(e); err != nil {
			return Contents{}, err
		}
		c.Events = append(c.Events, e)
	}
	return c, nil
}
