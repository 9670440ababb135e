package schema_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gopkg.in/yaml.v3"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/grammar"
	"github.com/ralph/ralph/internal/lang/yamltree"
	"github.com/ralph/ralph/schema"
	"github.com/ralph/ralph/workflows"
)

type object = map[string]any

func workflowSchema(t *testing.T) *schema.Payload {
	t.Helper()
	text, err := schema.Workflow()
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := schema.CompilePayload(text)
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

func load(document any) (*hats.Workflow, error) {
	file := hats.File{Role: hats.RoleProject, Name: "f.yml", Text: string(asJSON(document))}
	return hats.Load(hats.Sources{Files: []hats.File{file}}, hats.Options{
		Import: func(name string) (string, error) {
			if name == "part.yml" {
				return `{inputs: {a: 1}, hats: {this: {publish: {topic: this.ok, payload: "${{ inputs.a }}"}}}}`, nil
			}
			return "disallowed_tools: [imported]", nil
		},
	})
}

func asJSON(document any) []byte {
	text, err := json.Marshal(document)
	if err != nil {
		panic(err)
	}
	return text
}

func samples(t *testing.T) []object {
	text, err := os.ReadFile("testdata/every_key.yml")
	if err != nil {
		t.Fatal(err)
	}
	documents := []object{{}, {}}
	for i, part := range bytes.Split(text, []byte("\n---\n")) {
		if err := yaml.Unmarshal(part, &documents[i]); err != nil {
			t.Fatal(err)
		}
	}
	return documents
}

// eachKey visits the keys of a document, with their paths as grammar.Walk gives them.
func eachKey(value any, s *grammar.Shape, path string, visit func(path string, parent object, f *grammar.Shape)) {
	switch s.Kind {
	case grammar.List:
		for _, item := range value.([]any) {
			eachKey(item, s.Elem, path+"[]", visit)
		}
	case grammar.Map:
		for _, entry := range value.(object) {
			eachKey(entry, s.Elem, path+"."+s.Elem.Name, visit)
		}
	case grammar.Object:
		for _, name := range slices.Sorted(maps.Keys(value.(object))) {
			inner := strings.TrimPrefix(path+"."+name, ".")
			visit(inner, value.(object), s.Field(name))
			eachKey(value.(object)[name], s.Field(name), inner, visit)
		}
	}
}

var meaning = cmp.Options{
	cmpopts.IgnoreTypes(hats.Position{}, hats.Sources{}, []hats.Setting{}),
	cmpopts.IgnoreUnexported(hats.Workflow{}, hats.Expr{}, schema.Payload{}),
}

func TestTheLoaderHeedsEveryKeyOfTheSchema(t *testing.T) {
	// These are checked, but there is only one way to gather a wave or to mutate.
	heeded := map[string]bool{
		"hats.ID.aggregate": true, "hooks.events.PHASE[].mutate.format": true,
	}
	validator := workflowSchema(t)
	for _, document := range samples(t) {
		whole, err := load(document)
		if err != nil {
			t.Fatal(err)
		}
		if err := validator.Validate(asJSON(document)); err != nil {
			t.Fatal(err)
		}
		eachKey(document, grammar.File, "", func(path string, parent object, f *grammar.Shape) {
			value := parent[f.Name]
			delete(parent, f.Name)
			without, err := load(document)
			heeded[path] = heeded[path] || err != nil || !cmp.Equal(whole, without, meaning)
			parent[f.Name] = value
		})
	}
	grammar.File.Walk("", func(path string, f *grammar.Shape) {
		// The phone is no part of a workflow, and package config reads it.
		if section, _, _ := strings.Cut(path, "."); f.Current() && !heeded[path] && !grammar.IsPhone(section) {
			t.Errorf("%s changes nothing, or is not in every_key.yml", path)
		}
		if f.Doc == "" {
			t.Errorf("%s has no description", path)
		}
	})
}

func TestTheSchemaAndTheLoaderRefuseAlike(t *testing.T) {
	validator, document := workflowSchema(t), samples(t)[0]
	refused := func(path, fault string) {
		if _, err := load(document); err == nil {
			t.Errorf("%s: the loader accepts %s", path, fault)
		}
		if validator.Validate(asJSON(document)) == nil {
			t.Errorf("%s: the schema accepts %s", path, fault)
		}
	}
	eachKey(document, grammar.File, "", func(path string, parent object, f *grammar.Shape) {
		value := parent[f.Name]
		for _, wrong := range wrongValues(f, value) {
			parent[f.Name] = wrong
			refused(path, string(asJSON(wrong)))
		}
		if delete(parent, f.Name); f.Required {
			refused(path, "its absence")
		}
		parent[f.Name] = value
	})
}

func wrongValues(f *grammar.Shape, right any) []any {
	switch {
	case f.Kind == grammar.Anything || f.Kind == grammar.Expression:
		return nil
	case f.Kind == grammar.Object:
		unknown := maps.Clone(right.(object))
		unknown["surprise"] = 1
		return []any{unknown}
	case f.Positive:
		return []any{0, "many"}
	case f.Kind == grammar.Int:
		return []any{-1, 1.5}
	case f.Kind == grammar.Bool || f.Enum != nil:
		return []any{"perhaps"}
	}
	return []any{[]any{[]any{}}}
}

func TestShorthandsAndStockWorkflowsMeetTheSchema(t *testing.T) {
	validator := workflowSchema(t)
	texts := map[string]string{"shorthands": `
x-anchors: 1
params: {a: 1, b: [x]}
cli: claude
max_iterations: 3
event_loop: {max_runtime_seconds: 1h30m}
backpressure: [make test]
core: {scratchpad: notes.md}
hats:
  a: {triggers: t, backend: codex, fallback: [pi], args: [--n, 3]}
  b: {ask: {question: q, choices: [x, y]}}
  c: {ask: {question: q, choices: {x: , y: Go on}}}
  d: {publish: t}
  e: {run: {command: make, ok: t, exits: {3: u}}}
  f: {steps: {g: {run: make}, h: {run: [make]}, i: {instructions: [text, {file: i.md}]}}}
tune: {w: {e: {run: {ok: u}}}}
`, "a part": `
inputs: {tries: {default: 1}, alone: false}
outcomes: [this.done]
hats: {this: {timeout: "${{ inputs.tries }}", on_trouble: "${{ inputs.how }}", instructions: {file: a.md}}}
example: {hats: {a: {use: a}}}
`}
	parts, _ := fs.Glob(workflows.Files(), "*/*.yml")
	parts = slices.DeleteFunc(parts, func(name string) bool { return strings.HasSuffix(name, ".test.yml") })
	for _, name := range slices.Concat(workflows.Names(), parts) {
		var err error
		if texts[name], err = workflows.Read(strings.TrimSuffix(name, ".yml")); err != nil {
			t.Fatal(err)
		}
	}
	for name, text := range texts {
		tree, err := yamltree.Parse(name, text)
		if err == nil {
			err = validator.Validate(asJSON(tree.Data()))
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
