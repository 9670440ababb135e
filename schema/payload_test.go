package schema_test

import (
	"strings"
	"testing"

	"github.com/ralph/ralph/schema"
)

func TestPayload(t *testing.T) {
	p, err := schema.CompilePayload([]byte(`{"required": ["id"], "properties": {"n": {"type": "integer"}}}`))
	if err != nil {
		t.Fatal(err)
	}
	if err := p.Validate([]byte(`{"id": "a", "n": 1}`)); err != nil {
		t.Error(err)
	}
	for payload, want := range map[string]string{
		`{"n": 1.5}`: "at /n: expected integer, but got number; missing properties: 'id'",
		`{"n"`:       "not JSON: unexpected EOF",
	} {
		if err := p.Validate([]byte(payload)); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", payload, err, want)
		}
	}
}

func TestAPayloadSchemaReadsNoOtherFile(t *testing.T) {
	if _, err := schema.CompilePayload([]byte(`{"$ref": "other.json"}`)); err == nil || !strings.Contains(err.Error(), "$defs") {
		t.Errorf("got %v", err)
	}
}
