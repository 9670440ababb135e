package eventloop

import (
	"encoding/json"
	"strings"

	"github.com/ralph/ralph/internal/text/jsonline"
)

// A Payload is one JSON value, kept as text. The zero Payload is null.
type Payload string

// PayloadOf encodes a value. One that JSON cannot hold gives the zero Payload.
func PayloadOf(value any) Payload {
	text, err := jsonline.Marshal(value)
	if value == nil || err != nil {
		return ""
	}
	return Payload(text)
}

// Value decodes the payload for an expression. Whole numbers become ints.
func (p Payload) Value() any {
	decoder := json.NewDecoder(strings.NewReader(string(p)))
	decoder.UseNumber()
	var value any
	if decoder.Decode(&value) != nil {
		return nil
	}
	return withNumbers(value)
}

func withNumbers(value any) any {
	switch v := value.(type) {
	case json.Number:
		if n, err := v.Int64(); err == nil {
			return int(n)
		}
		f, _ := v.Float64()
		return f
	case []any:
		for i := range v {
			v[i] = withNumbers(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = withNumbers(v[key])
		}
	}
	return value
}

// Text returns a string payload without its quotes, and any other as JSON.
func (p Payload) Text() string {
	var text string
	if strings.HasPrefix(string(p), `"`) && json.Unmarshal([]byte(p), &text) == nil {
		return text
	}
	return string(p)
}

// Summary returns the payload's `summary` field if it has one, else its Text.
func (p Payload) Summary() string {
	var fields struct{ Summary string }
	if strings.HasPrefix(string(p), "{") && json.Unmarshal([]byte(p), &fields) == nil && fields.Summary != "" {
		return fields.Summary
	}
	return p.Text()
}

// MarshalJSON gives the payload itself.
func (p Payload) MarshalJSON() ([]byte, error) {
	if p == "" {
		return []byte("null"), nil
	}
	return []byte(p), nil
}

// UnmarshalJSON keeps the value as it is.
func (p *Payload) UnmarshalJSON(raw []byte) error {
	if *p = Payload(raw); *p == "null" {
		*p = ""
	}
	return nil
}
