package cases_test

import (
	"os"
	"strings"
	"testing"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/check/cases"
)

func run(t *testing.T, text string) []cases.Result {
	t.Helper()
	source, err := os.ReadFile("testdata/all.yml")
	if err != nil {
		t.Fatal(err)
	}
	w, err := hats.Parse("all.yml", string(source))
	if err != nil {
		t.Fatal(err)
	}
	results, err := cases.RunText(w, "all.test.yml", text)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func TestEveryKindOfScript(t *testing.T) {
	text, err := os.ReadFile("testdata/all.test.yml")
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range run(t, string(text)) {
		if len(r.Failures) > 0 {
			t.Errorf("%s:\n%s", r.Name, r.Render())
		}
	}
}

func TestAScriptThatCannotGoOnFails(t *testing.T) {
	const listed = "defaults: {payloads: {listed: [a]}}\n"
	for text, want := range map[string]string{
		"cases: [{}]":          "breaks its schema",
		listed + "cases: [{}]": "judge takes a turn, and has no reply; give it one of: good, bad",
		listed + "cases: [{steps: [/pause: true]}]":                             "the run is paused",
		listed + "cases: [{replies: {lister: {interrupted: true}}}]":            "has not ended after",
		listed + "cases: [{steps: [judge: bad, person: {choice: perhaps}]}]":    "not one of the choices",
		listed + "cases: [{steps: [worker@b: worked], replies: {judge: good}}]": "this step of worker@b never came",
	} {
		if got := run(t, text)[0].Failures.Error(); !strings.Contains(got, want) {
			t.Errorf("%s\ngave %q, want %q", text, got, want)
		}
	}
}
