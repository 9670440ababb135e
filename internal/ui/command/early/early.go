// Package early serves an agent's `ralph emit` before the libraries that it does
// not need have been initialised, which takes over half of ralph's start. Main
// imports it through package typed, for its side effect.
//
// It only ever says yes. Whatever is unusual or wrong is left for the command
// proper. Go initialises a package once its imports are, so this one must import
// nothing heavy: a test holds it to that, and to what the command would have done.
package early

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/jsonline"
)

const longestTopic, longestPayload = 100, 100 << 10

// An Event is a line of a turn's outbox.
type Event struct {
	Topic   string          `json:"topic"`
	Payload json.RawMessage `json:"payload,omitempty"`
	Time    time.Time       `json:"ts"`
	// Schema is what the payload must fit, if anything.
	Schema json.RawMessage `json:"-"`
}

// Unchecked is an event that only its schema could refuse, or nil.
var Unchecked *Event

func init() {
	if len(os.Args) < 3 || os.Args[1] != "emit" {
		return
	}
	switch e, ok := parse(os.Args[2:]); {
	case !ok || !e.admitted():
	case e.Schema != nil:
		Unchecked = &e
	default:
		e.Post()
	}
}

// parse reads `TOPIC [WORD... | --stdin]`, with --json anywhere.
func parse(args []string) (e Event, ok bool) {
	words := without(args, "--json", "-j")
	if len(words) == 0 || !isPlain(words[0]) {
		return e, false
	}
	e.Topic = words[0]
	text := strings.Join(words[1:], " ")
	if text == "--stdin" {
		text, ok = takeStdin()
	} else {
		ok = !slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "-") })
	}
	switch {
	case !ok || len(text) > longestPayload:
		return e, false
	case len(words) < len(args):
		e.Payload = json.RawMessage(text)
		return e, json.Valid(e.Payload) && utf8.ValidString(text)
	case text != "":
		e.Payload, _ = jsonline.Marshal(text) // a string cannot fail
	}
	return e, true
}

// takeStdin cannot be undone, so it leaves the text among the words for the command proper.
func takeStdin() (text string, ok bool) {
	const pastAnyLimit = 16 << 20
	raw, err := io.ReadAll(io.LimitReader(os.Stdin, pastAnyLimit))
	if err != nil {
		return "", false
	}
	text = files.Decode(raw)
	os.Args = append(without(os.Args, "--stdin"), "--", text)
	return text, true
}

func isPlain(topic string) bool {
	unusual := func(r rune) bool { return r <= ' ' || r > 'z' }
	return len(topic) <= longestTopic && !slices.Contains([]string{"", "h", "help"}, topic) && topic[0] != '-' && !strings.ContainsFunc(topic, unusual)
}

func without(words []string, flags ...string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(flags, word) })
}

// admitted reports that the turn's contract plainly allows the topic, and notes its schema.
func (e *Event) admitted() bool {
	var c struct {
		Any            bool
		Topics, Barred []string
		Schemas        map[string]json.RawMessage
	}
	if files.ReadJSON(os.Getenv("RALPH_CONTRACT"), &c) != nil || slices.Contains(c.Barred, e.Topic) {
		return false
	}
	e.Schema = c.Schemas[e.Topic]
	return c.Any || slices.Contains(c.Topics, e.Topic) || slices.Contains(c.Topics, "*")
}

// Post appends the event to the turn's outbox and exits. It returns if the outbox is gone.
func (e Event) Post() {
	e.Time = time.Now().UTC()
	line, _ := jsonline.Marshal(e) // the payload is JSON
	file, err := files.Open(os.Getenv("RALPH_EVENTS_FILE"), os.O_WRONLY|os.O_APPEND)
	if err != nil {
		return
	}
	if _, err = file.Write(append(line, '\n')); errors.Join(err, file.Close()) == nil {
		fmt.Println("Event emitted:", e.Topic)
		os.Exit(0)
	}
}
