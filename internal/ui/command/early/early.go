// Package early serves the plainest `ralph emit` before the libraries that it
// does not need have been initialised, which takes over half of ralph's start.
// Import it from main alone, for its side effect.
//
// It only ever says yes. Whatever is unusual, wrong or in need of a schema is
// left untouched for the command proper. Go initialises a package once its
// imports are, so this one must import nothing heavy: a test holds it to that,
// and to what the command would have done.
package early

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/text/jsonline"
)

func init() {
	if topic, payload, ok := plainEmit(os.Args); ok && admitted(topic) && post(topic, payload) == nil {
		fmt.Println("Event emitted:", topic)
		os.Exit(0)
	}
}

// plainEmit recognises `ralph emit TOPIC [PAYLOAD]`, with nothing that could be a flag.
func plainEmit(args []string) (topic, payload string, ok bool) {
	const longestTopic, longestPayload = 100, 100 << 10
	if len(args) < 3 || len(args) > 4 || args[1] != "emit" {
		return "", "", false
	}
	topic, payload = args[2], strings.Join(args[3:], "")
	unusual := func(r rune) bool { return r <= ' ' || r > 'z' }
	return topic, payload, !slices.Contains([]string{"", "h", "help"}, topic) && !strings.ContainsFunc(topic, unusual) &&
		!strings.HasPrefix(topic, "-") && !strings.HasPrefix(payload, "-") &&
		len(topic) <= longestTopic && len(payload) <= longestPayload
}

// admitted reports that the turn's contract plainly allows a topic, with any payload.
func admitted(topic string) bool {
	var c struct {
		Any            bool
		Topics, Barred []string
		Schemas        map[string]json.RawMessage
	}
	raw, err := os.ReadFile(os.Getenv("RALPH_CONTRACT"))
	if err != nil || json.Unmarshal(raw, &c) != nil || c.Schemas[topic] != nil || slices.Contains(c.Barred, topic) {
		return false
	}
	return c.Any || slices.Contains(c.Topics, topic) || slices.Contains(c.Topics, "*")
}

// post appends to the turn's outbox, if that is still there.
func post(topic, payload string) error {
	line, err := jsonline.Marshal(struct {
		Topic   string    `json:"topic"`
		Payload string    `json:"payload,omitempty"`
		Time    time.Time `json:"ts"`
	}{topic, payload, time.Now().UTC()})
	if err != nil {
		return err
	}
	file, err := os.OpenFile(os.Getenv("RALPH_EVENTS_FILE"), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Close())
}
