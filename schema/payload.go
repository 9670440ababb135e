package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// A Payload is the compiled schema of one topic's payload.
type Payload struct {
	source   string
	compiled *jsonschema.Schema
}

// CompilePayload compiles a JSON Schema. It follows no reference that leaves
// the document, so loading a workflow reads no other file and no URL.
func CompilePayload(source []byte) (*Payload, error) {
	const name = "ralph:///payload.json"
	compiler := jsonschema.NewCompiler()
	compiler.LoadURL = func(url string) (io.ReadCloser, error) {
		return nil, fmt.Errorf("$ref %q leaves the schema; put the definition under $defs", url)
	}
	if err := compiler.AddResource(name, bytes.NewReader(source)); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(name)
	if err != nil {
		return nil, explain(err)
	}
	return &Payload{source: string(source), compiled: compiled}, nil
}

// String returns the schema as JSON.
func (p *Payload) String() string { return p.source }

// Validate checks a payload, given as JSON, and names every fault in it.
func (p *Payload) Validate(payload []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(payload))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return fmt.Errorf("not JSON: %w", err)
	}
	return explain(p.compiled.Validate(value))
}

// explain flattens a tree of validation errors to its leaves, in a fixed order.
func explain(err error) error {
	root, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	faults := leaves(root)
	slices.Sort(faults)
	return errors.New(strings.Join(slices.Compact(faults), "; "))
}

func leaves(e *jsonschema.ValidationError) []string {
	if len(e.Causes) == 0 {
		if e.InstanceLocation == "" {
			return []string{e.Message}
		}
		return []string{"at " + e.InstanceLocation + ": " + e.Message}
	}
	var all []string
	for _, cause := range e.Causes {
		all = append(all, leaves(cause)...)
	}
	return all
}
