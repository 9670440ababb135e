package journal

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/sys/files"
)

// An Inbox is the path of a folder that carries a person's input to a run from
// another process. Each message is a file, so it waits for a run that is not
// live, and survives a crash.
type Inbox string

// A Message is one input, under a name that no other has.
type Message struct {
	Name string
	Input
	// Err is set if the file could not be read.
	Err error
}

// Send stores a message durably.
func (box Inbox) Send(in Input) error { return box.send(in, "") }

// namedSuffix ends the name of a message whose sender named the run.
const namedSuffix = "-named"

// SendNamed is Send for a message that no other run may be given.
func (box Inbox) SendNamed(in Input) error { return box.send(in, namedSuffix) }

func (box Inbox) send(in Input, suffix string) error {
	return box.Put(Message{Name: fmt.Sprintf("%020d-%d%s.json", time.Now().UnixNano(), os.Getpid(), suffix), Input: in})
}

// Put stores a message that was first sent elsewhere, under the name that it had there.
func (box Inbox) Put(m Message) error {
	if err := os.MkdirAll(string(box), 0o700); err != nil {
		return err
	}
	return files.ReplaceJSON(filepath.Join(string(box), filepath.Base(m.Name)), m.Input)
}

// Messages returns those that wait, oldest first.
func (box Inbox) Messages() []Message {
	entries, _ := os.ReadDir(string(box))
	var messages []Message
	for _, entry := range entries {
		m := Message{Name: entry.Name()}
		if strings.HasPrefix(m.Name, ".") {
			continue // still being written
		}
		m.Err = files.ReadJSON(filepath.Join(string(box), m.Name), &m.Input)
		messages = append(messages, m)
	}
	return messages
}

// Remove discards a message, once the journal has it.
func (box Inbox) Remove(m Message) error { return os.Remove(filepath.Join(string(box), m.Name)) }

// Named reports a message that SendNamed sent.
func (m Message) Named() bool { return strings.HasSuffix(m.Name, namedSuffix+".json") }

// MoveTo hands every waiting message to another inbox, but for the named ones.
func (box Inbox) MoveTo(other Inbox) error {
	if err := os.MkdirAll(string(other), 0o700); err != nil {
		return err
	}
	for _, m := range box.Messages() {
		if m.Named() {
			continue
		}
		if err := os.Rename(filepath.Join(string(box), m.Name), filepath.Join(string(other), m.Name)); err != nil {
			return err
		}
	}
	return nil
}
