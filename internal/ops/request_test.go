package ops_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/ops"
)

// A queue stores this form, so no name in it may change.
const fullRequest = `{
	"workflow": "builtin:review",
	"configs": ["night.yml", "core.specs_dir=plans"],
	"overrides": [{"key": "cli.backend", "value": "codex", "origin": "--backend"}],
	"params": ["colour=bleu pâle"],
	"backend_args": ["--model", "small"],
	"prompt": "Paint <it>\r\n\"now\"",
	"branch": "feat", "prompt_file": "docs/spec.md",
	"pr": true, "no_tokens": true,
	"auto": false,
	"wait": true,
	"output": "quiet",
	"until": "2030-01-31T06:00:00Z", "reserve": 0.3,
	"step": true,
	"exclusive": true,
	"skip_preflight": true,
	"continue": {"run": "calm-otter", "grants": {"builder": 2}, "reopen": "Use oak"}
}`

func TestRequestIsOneJSONValue(t *testing.T) {
	var r ops.Request
	decoder := json.NewDecoder(strings.NewReader(fullRequest))
	decoder.DisallowUnknownFields()
	testkit.Check(t, decoder.Decode(&r))
	for _, part := range []reflect.Value{reflect.ValueOf(r), reflect.ValueOf(r.Config), reflect.ValueOf(*r.Continue)} {
		for field, value := range part.Fields() {
			if field.IsExported() && value.IsZero() {
				t.Errorf("the full request lacks %s", field.Name)
			}
		}
	}
	for _, text := range []string{fullRequest, `{}`, `{"continue": {}}`} {
		var request ops.Request
		var before, after any
		testkit.Check(t, errors.Join(json.Unmarshal([]byte(text), &request), json.Unmarshal([]byte(text), &before)))
		testkit.Check(t, json.Unmarshal(testkit.Must(json.Marshal(request)), &after))
		if diff := cmp.Diff(before, after); diff != "" {
			t.Error(diff)
		}
	}
}

func TestBadRequestsLeaveNothing(t *testing.T) {
	p := newProject(t)
	for text, want := range map[string]string{
		`{"prompt": "a", "prompt_file": "docs/spec.md"}`:     "not both",
		`{"prompt": "a", "output": "loud"}`:                  `quiet, normal or verbose, not "loud"`,
		`{"prompt": " "}`:                                    "the prompt is empty",
		`{"prompt_file": "gone.md"}`:                         "gone.md does not exist",
		`{"prompt": "a", "workflow": "gone.yml"}`:            "there is no file gone.yml",
		`{"prompt": "a", "params": ["color=red"]}`:           "colour",
		`{"prompt": "a", "configs": ["cli.command=./gone"]}`: "gone",
		`{"continue": {"grants": {"builder": 0}}}`:           "1 activation or more",
		`{"continue": {}}`:                                   "no run here yet",
	} {
		var r ops.Request
		testkit.Check(t, json.Unmarshal([]byte(text), &r))
		refused(t, errOf(p.Start(t.Context(), r, &observer{})), want)
	}
	equal(t, testkit.Must(p.Runs(true)), nil)
	p.completed()
}
