// Package early serves an agent's `ralph emit` before the libraries that it does
// not need have been initialised: those of forges, Markdown, MCP and the command
// line. Import it from main alone, for its side effect.
//
// It only ever says yes. Whatever is unusual or wrong is left for the command
// proper. Go initialises a package once its imports are, so this one must import
// little: a test holds it to that, and to what the command would have done.
package early

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/outbox"
)

func init() {
	box := os.Getenv(outbox.FileVar)
	if len(os.Args) < 3 || os.Args[1] != "emit" || box == "" {
		return
	}
	if e, ok := event(os.Args[2:]); ok && outbox.Publish(box, os.Getenv(outbox.ContractVar), e) == nil {
		fmt.Println("Event emitted:", e.Topic)
		os.Exit(0)
	}
}

// event reads `TOPIC [--json] [PAYLOAD | --stdin]`.
func event(words []string) (_ eventloop.Event, ok bool) {
	topic, rest := words[0], slices.DeleteFunc(slices.Clone(words[1:]), func(word string) bool { return word == "--json" })
	isJSON, text := len(rest) < len(words)-1, strings.Join(rest, " ")
	switch {
	case len(rest) > 1, strings.HasPrefix(topic, "-"), slices.Contains([]string{"h", "help", eventloop.TopicGuidance}, topic):
		return eventloop.Event{}, false
	case text == "--stdin":
		var err error
		if text, err = outbox.ReadText(os.Stdin); err != nil {
			return eventloop.Event{}, false
		}
		// It cannot be read twice, so the command proper gets it as a word.
		os.Args = append(slices.DeleteFunc(os.Args, func(word string) bool { return word == "--stdin" }), "--", text)
	case strings.HasPrefix(text, "-"):
		return eventloop.Event{}, false
	}
	payload, err := outbox.PayloadOf(text, isJSON)
	e := eventloop.Event{Topic: topic, Payload: payload}
	return e, err == nil && outbox.Check(e) == nil
}
