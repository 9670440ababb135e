package released

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/testkit"
)

// yamlKeys gives the keys of a workflow file, and the words that a key may be set to.
func yamlKeys(t *testing.T) names {
	schema, err := jsonschema.CompileString("schema.json", scenario.NewProject(t, "-- empty --\n", "").Sh("ralph schema"))
	testkit.Check(t, err)
	found := names{}
	addKeys(found, "", schema, nil)
	return found
}

func addKeys(found names, path string, s *jsonschema.Schema, within []*jsonschema.Schema) {
	if s == nil || slices.Contains(within, s) {
		return
	}
	within = append(within, s)
	for key, value := range s.Properties {
		found.add(below(path, key))
		addKeys(found, below(path, key), value, within)
	}
	for _, word := range s.Enum {
		found.add(path+":", fmt.Sprint(word))
	}
	if value, ok := s.AdditionalProperties.(*jsonschema.Schema); ok {
		addKeys(found, below(path, "*"), value, within)
	}
	if item, ok := s.Items.(*jsonschema.Schema); ok {
		addKeys(found, path+"[]", item, within)
	}
	for _, form := range slices.Concat(s.AnyOf, s.OneOf, s.AllOf, []*jsonschema.Schema{s.Ref, s.Then, s.Else}) {
		addKeys(found, path, form, within)
	}
}

func below(path, key string) string { return strings.TrimPrefix(path+"."+key, ".") }

// stockNames gives what a user's settings and scripts can name in each stock workflow.
func stockNames(t *testing.T) names {
	project, found := scenario.NewProject(t, "-- empty --\n", ""), names{}
	for _, name := range gjson.Get(project.Sh("ralph workflows list --format json"), "#.name").Array() {
		workflow := gjson.Parse(project.Sh("ralph workflows show --format json " + name.Str))
		found.add(name.Str, "starts with", workflow.Get("starting_event").Str)
		found.add(name.Str, "completes with", workflow.Get("completion_promise").Str)
		for _, param := range workflow.Get("params.#.name").Array() {
			found.add(name.Str, "param", param.Str)
		}
		for _, id := range workflow.Get(`hats.#(body=="instructions")#.id`).Array() {
			found.add(name.Str, "agent", id.Str)
		}
		for _, choice := range workflow.Get(`hats.#(body=="ask")#.publishes|@flatten`).Array() {
			found.add(name.Str, "choice", choice.Str)
		}
	}
	return found
}
