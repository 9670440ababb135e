package outbox

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/schema"
)

// ContractVar names the variable that holds the path of a turn's Contract.
const ContractVar = "RALPH_CONTRACT"

// A Contract lets `ralph emit` refuse an event while the agent can still
// correct it. It is only a convenience: the core checks every event again.
type Contract struct {
	eventloop.Permit
	Schemas map[string]json.RawMessage `json:"schemas,omitempty"`
	// Bases are snapshots of the tree as the scope and the run found it.
	Bases []string `json:"bases,omitempty"`
}

// ReadContract returns a turn's contract. Where a sandbox hides it, the
// contract allows all.
func ReadContract(path string) Contract {
	var c Contract
	if files.ReadJSON(path, &c) != nil {
		return Contract{Permit: eventloop.Permit{Any: true}}
	}
	return c
}

// Admit returns the event as it should be stored, or why it may not be.
func (c Contract) Admit(e eventloop.Event) (eventloop.Event, error) {
	if err := c.Check(e.Topic); err != nil {
		return e, err
	}
	source, typed := c.Schemas[e.Topic]
	if !typed {
		return e, nil
	}
	compiled, err := schema.CompilePayload(source)
	if err != nil {
		return e, err
	}
	raw, _ := e.Payload.MarshalJSON()
	if err = compiled.Validate(raw); err == nil {
		return e, nil
	}
	// Forgetting --json is no reason to refuse a payload that fits as JSON.
	if text := []byte(e.Payload.Text()); json.Valid(text) {
		if err = compiled.Validate(text); err == nil {
			e.Payload = eventloop.Payload(text)
			return e, nil
		}
	}
	return e, fmt.Errorf("the payload of %s breaks its schema: %w\nSend it with --json, to fit: %s", e.Topic, err, source)
}

// Check refuses an event that no run could take.
func Check(e eventloop.Event) error {
	const longestTopic = 200
	unfit := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	switch {
	case e.Topic == "" || len(e.Topic) > longestTopic || strings.ContainsFunc(e.Topic, unfit):
		return fmt.Errorf("%.60q is not a topic: a topic is one word, such as task.done, and the payload comes after it", e.Topic)
	case len(e.Payload) > MaxPayload:
		return fmt.Errorf("the payload of %s exceeds the limit of %d MiB; put the text in a file and name it", e.Topic, MaxPayload>>20)
	}
	return nil
}
