package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ralph/ralph/internal/text/jsonline"
	"github.com/ralph/ralph/internal/text/phrase"
)

// maxArguments bounds the JSON of one call's. Linux allows a command no word over 128 KiB.
const maxArguments = 100 << 10

// arguments are those of one call, as JSON has them.
type arguments = map[string]any

// A tool is what a client is told of an operation, and the way to do it.
type tool struct {
	*sdk.Tool
	input *jsonschema.Schema
	do    func(context.Context, arguments) (reply any, _ error)
}

// An effect says whether a tool changes anything. Clients ask the user less about one that only looks.
type effect bool

const (
	looks effect = true
	acts  effect = false
)

// define takes the schemas from the types of a tool's arguments and of its usual reply.
func define[Reply, Input any](name string, e effect, description string, do func(context.Context, Input) (any, error)) tool {
	input := inputSchema[Input]()
	return tool{
		Tool: &sdk.Tool{
			Name: name, Description: description, Annotations: &sdk.ToolAnnotations{ReadOnlyHint: bool(e)},
			InputSchema: input, OutputSchema: replySchema[Reply](),
		},
		input: input,
		do: func(ctx context.Context, args arguments) (any, error) {
			var in Input
			if err := json.Unmarshal(must(jsonline.Marshal(args)), &in); err != nil {
				return nil, fmt.Errorf("%s cannot take that: %w", name, err)
			}
			return do(ctx, in)
		},
	}
}

// read takes null for an argument that is left out, as some models write it.
func (t tool) read(given []byte) (args arguments, _ error) {
	if len(given) > maxArguments {
		return nil, fmt.Errorf("the arguments are over %d KiB; put a long text in a file, and name that", maxArguments>>10)
	}
	if len(given) > 0 && json.Unmarshal(given, &args) != nil {
		return nil, fmt.Errorf("the arguments of %s must be one JSON object", t.Name)
	}
	maps.DeleteFunc(args, func(_ string, value any) bool { return value == nil })
	return args, nil
}

// check names one mistake, with what is wanted in its place.
func (t tool) check(args arguments) error {
	schema := t.input
	for _, name := range slices.Sorted(maps.Keys(args)) {
		property, known := schema.Properties[name]
		if !known {
			return fmt.Errorf("%s has no argument %q: %s", t.Name, name, phrase.Hint(name, schema.PropertyOrder))
		}
		if err := must(property.CloneSchemas().Resolve(nil)).Validate(args[name]); err != nil {
			return fmt.Errorf("the argument %s is wrong (%s). %s", name, strings.TrimPrefix(err.Error(), "validating root: "), property.Description)
		}
	}
	for _, name := range schema.Required {
		if args[name] == nil {
			return fmt.Errorf("%s needs the argument %s. %s", t.Name, name, schema.Properties[name].Description)
		}
	}
	return nil
}

// must is for what only a mistake in this package's own types could fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
