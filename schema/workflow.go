// Package schema gives the JSON Schema of workflow files, and validates event
// payloads against the schemas that those files declare.
package schema

import (
	"encoding/json"
	"slices"

	"github.com/ralph/ralph/internal/lang/grammar"
	"github.com/ralph/ralph/internal/text/duration"
)

type object = map[string]any

// Workflow returns the JSON Schema of a workflow, configuration or part file.
// It describes the recommended spellings, and holds every file to the keys of
// version 1; the loader also forgives slips whose meaning is plain.
func Workflow() ([]byte, error) {
	root := describe(grammar.File)
	root["$schema"] = "http://json-schema.org/draft-07/schema#"
	root["title"] = "ralph workflow"
	root["patternProperties"] = object{"^x-": object{"description": "A place for YAML anchors."}}
	properties := root["properties"].(object)
	properties["version"].(object)["const"] = 1
	for _, f := range grammar.Part.Fields {
		if properties[f.Name] == nil {
			properties[f.Name] = describe(f)
		}
	}
	properties["example"].(object)["allOf"] = []object{{"$ref": "#"}}
	root["definitions"] = object{"hat": describe(grammar.Hat), "hatKeys": withoutRequired(describe(grammar.Hat))}
	return json.MarshalIndent(root, "", "  ")
}

// withoutRequired makes every key below a schema optional.
func withoutRequired(schema object) object {
	delete(schema, "required")
	for _, value := range schema {
		switch value := value.(type) {
		case object:
			withoutRequired(value)
		case []object:
			for _, form := range value {
				withoutRequired(form)
			}
		}
	}
	return schema
}

// input is the form of a value that a part gets from its user.
var input = object{"type": "string", "pattern": `^\s*\$\{\{\s*inputs\.\w+\s*\}\}\s*$`}

func describe(s *grammar.Shape) object {
	schema := fullForm(s)
	if others := slices.Concat(otherForms(s), partForms(s)); len(others) > 0 {
		schema = object{"anyOf": append([]object{schema}, others...)}
	}
	if s.Doc != "" {
		schema["description"] = s.Doc
	}
	if s.Default != nil {
		schema["default"] = s.Default
	}
	if s.Ignored {
		schema["description"], schema["deprecated"] = "Has no effect; "+s.Doc+".", true
	}
	return schema
}

func fullForm(s *grammar.Shape) object {
	switch s.Kind {
	case grammar.Anything, grammar.Expression:
		return object{}
	case grammar.Bool:
		return object{"type": "boolean"}
	case grammar.Int:
		return number("integer", s)
	case grammar.Number, grammar.Duration:
		return number("number", s)
	case grammar.Step:
		return object{"$ref": "#/definitions/hat"}
	case grammar.HatKeys:
		return object{"$ref": "#/definitions/hatKeys"}
	case grammar.Topic, grammar.Pattern, grammar.HatID:
		return object{"type": "string", "minLength": 1}
	case grammar.List:
		return object{"type": "array", "items": describe(s.Elem)}
	case grammar.Map:
		return mapping(s)
	case grammar.Object:
		return fields(s)
	}
	if s.Enum != nil {
		return object{"enum": s.Enum}
	}
	// YAML reads an unquoted 3 or true as no string, and the loader takes it as written.
	return object{"type": []string{"string", "number", "boolean"}}
}

// otherForms lists the shorthands of a shape.
func otherForms(s *grammar.Shape) []object {
	switch {
	case s.Kind == grammar.Command:
		return []object{fullForm(&grammar.Shape{Kind: grammar.List, Elem: &grammar.Shape{Kind: grammar.String}})}
	case s.Kind == grammar.List:
		return []object{describe(s.Elem)}
	case s.Paragraphs:
		return []object{{"type": "array", "items": describe(&grammar.Shape{Kind: s.Kind, FromFile: s.FromFile})}}
	case s.Kind == grammar.Int && s.Template:
		return []object{{"type": "string", "pattern": `\$\{\{`}}
	case s.Kind == grammar.Duration:
		return []object{{"type": "string", "pattern": duration.Pattern}}
	case s.Listable:
		return []object{{"type": "array", "items": object{"type": []string{"string", "object"}}}}
	case s.Short != "":
		return []object{{"not": object{"type": "object"}, "allOf": []object{describe(s.Field(s.Short))}}}
	}
	return nil
}

// partForms lists the forms that bring a value in from another file.
func partForms(s *grammar.Shape) []object {
	switch {
	case s.Kind == grammar.String && s.FromFile:
		return []object{{"type": "object", "properties": object{"file": object{"type": "string"}}, "maxProperties": 1, "minProperties": 1, "additionalProperties": false}}
	case !inHat(s):
	case s.Enum != nil, s.Kind == grammar.Bool, s.Kind == grammar.Number, s.Kind == grammar.Duration, s.Kind == grammar.Int && !s.Template, s.Kind == grammar.Map:
		return []object{input}
	}
	return nil
}

func inHat(s *grammar.Shape) (found bool) {
	grammar.Hat.Walk("", func(_ string, f *grammar.Shape) { found = found || f == s })
	return found
}

func number(kind string, s *grammar.Shape) object {
	bound := "minimum"
	if s.Positive {
		bound = "exclusiveMinimum"
	}
	return object{"type": kind, bound: 0, "maximum": grammar.MaxNumber}
}

func mapping(s *grammar.Shape) object {
	schema := object{"type": "object", "additionalProperties": orEmpty(s.Elem)}
	if s.Enum != nil {
		schema["propertyNames"] = object{"enum": s.Enum}
	}
	return schema
}

// orEmpty lets an entry with nothing after its colon stand for {}.
func orEmpty(s *grammar.Shape) object {
	schema := describe(s)
	if forms, ok := schema["anyOf"].([]object); ok && s.Kind == grammar.Object {
		schema["anyOf"] = append(forms, object{"type": "null"})
	}
	return schema
}

func fields(s *grammar.Shape) object {
	properties := object{}
	var required []string
	for _, f := range s.Fields {
		if !f.Refused {
			properties[f.Name] = describe(f)
		}
		if f.Required {
			required = append(required, f.Name)
		}
	}
	schema := object{"type": "object", "properties": properties, "additionalProperties": false}
	if required != nil {
		schema["required"] = required
	}
	return schema
}
