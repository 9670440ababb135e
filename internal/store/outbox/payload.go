package outbox

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/charset"
)

// ReadText reads a payload's text. Of one that is too long it reads enough for [Check] to refuse.
func ReadText(r io.Reader) (string, error) {
	raw, err := io.ReadAll(io.LimitReader(r, MaxPayload+1))
	return files.Decode(raw), err
}

// PayloadOf makes a payload of what was given to `ralph emit`.
func PayloadOf(text string, isJSON bool) (eventloop.Payload, error) {
	switch {
	case text == "":
		return "", nil
	case !isJSON || len(text) > MaxPayload:
		return eventloop.PayloadOf(text), nil
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(charset.Decode([]byte(text)))); err != nil {
		return "", fmt.Errorf("the payload is not JSON (%w); mend it, or leave out --json", err)
	}
	return eventloop.Payload(compact.String()), nil
}
