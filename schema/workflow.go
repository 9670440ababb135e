// Package schema gives the JSON Schema of workflow files, and validates event
// payloads against the schemas that those files declare.
package schema

import (
	"encoding/json"

	"github.com/ralph/ralph/internal/lang/grammar"
)

type object = map[string]any

// Workflow returns the JSON Schema of a workflow or configuration file. It
// describes the recommended spellings, and holds every file to the keys of
// version 1; the loader also forgives slips whose meaning is plain.
func Workflow() ([]byte, error) {
	root := describe(grammar.File)
	root["$schema"] = "http://json-schema.org/draft-07/schema#"
	root["title"] = "ralph workflow"
	root["patternProperties"] = object{"^x-": object{"description": "A place for YAML anchors."}}
	root["properties"].(object)["version"].(object)["const"] = 1
	return json.MarshalIndent(root, "", "  ")
}

func describe(s *grammar.Shape) object {
	schema := fullForm(s)
	if others := otherForms(s); len(others) > 0 {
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
	case grammar.Number:
		return number("number", s)
	case grammar.Topic, grammar.Pattern:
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
	case s.Kind == grammar.Int && s.Template:
		return []object{{"type": "string", "pattern": `\$\{\{`}}
	case s.Listable:
		return []object{{"type": "array", "items": object{"type": []string{"string", "object"}}}}
	case s.Short != "":
		return []object{{"not": object{"type": "object"}, "allOf": []object{describe(s.Field(s.Short))}}}
	}
	return nil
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
