package mcp

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/report"
)

// inputSchema gives each argument a single type, since some providers take no other.
func inputSchema[Input any]() *jsonschema.Schema {
	root := must(jsonschema.For[Input](nil))
	walk(root, func(s *jsonschema.Schema) {
		if types := slices.DeleteFunc(s.Types, func(t string) bool { return t == "null" }); len(types) > 0 {
			s.Type, s.Types = types[0], nil
		}
		if s.Type == "integer" || s.Type == "number" {
			s.Minimum = new(0.0)
		}
	})
	addProperty(root, cursorName, "string", "The next_cursor of this tool's last reply, to get the rest of it. Other arguments are then ignored.")
	return root
}

// replySchema requires nothing and allows more, since a page has only some
// fields, and a later release may have others.
func replySchema[Reply any]() *jsonschema.Schema {
	root := must(jsonschema.For[Reply](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		// These make their own JSON, or hold more of their kind.
		reflect.TypeFor[json.RawMessage]():   {Description: "Any value."},
		reflect.TypeFor[eventloop.Payload](): {Description: "Any value."},
		reflect.TypeFor[hats.Position]():     {Type: "object", Description: "A place in a file."},
		reflect.TypeFor[history.Job]():       {Type: "object", Description: "A turn, a command or the gates. run_logs takes its number, which is job."},
		reflect.TypeFor[report.Task]():       {Type: "object", Description: "A piece of work, with its status, commits, evidence and tasks."},
	}}))
	walk(root, func(s *jsonschema.Schema) {
		isMap := s.Type == "object" && s.Properties == nil && s.AdditionalProperties != nil
		if isMap {
			s.Type, s.Types = "", []string{"null", "object"}
		} else {
			s.Required, s.AdditionalProperties = nil, nil
		}
	})
	addProperty(root, nextCursorName, "string", "Set if there is more: call the tool again with it as cursor. A list or a text goes on under the same name.")
	addProperty(root, unfinishedName, "boolean", "The work is still going on, and next_cursor waits for it again.")
	addProperty(root, abridgedName, "boolean", "Something here was too long for any page, and is cut short. The command line gives it whole.")
	return root
}

func walk(s *jsonschema.Schema, visit func(*jsonschema.Schema)) {
	if s == nil {
		return
	}
	visit(s)
	walk(s.Items, visit)
	walk(s.AdditionalProperties, visit)
	for _, property := range s.Properties {
		walk(property, visit)
	}
}

func addProperty(s *jsonschema.Schema, name, kind, description string) {
	if s.Properties == nil {
		s.Properties = map[string]*jsonschema.Schema{}
	}
	s.Properties[name] = &jsonschema.Schema{Type: kind, Description: description}
	s.PropertyOrder = append(s.PropertyOrder, name)
}
