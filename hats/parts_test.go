package hats_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/schema"
)

var sameMeaning = cmp.Options{
	cmpopts.IgnoreTypes(hats.Position{}, hats.Sources{}, []hats.Setting{}),
	cmpopts.IgnoreUnexported(hats.Workflow{}, hats.Expr{}, schema.Payload{}),
}

// TestPartsMeanTheirFlatForm compares the first file of each archive with the
// last, which says the same with no parts. So must its frozen sources.
func TestPartsMeanTheirFlatForm(t *testing.T) {
	paths, _ := filepath.Glob("testdata/parts/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive := txtar.Parse([]byte(testkit.Read(t, path)))
			want, err := hats.Parse("flat.yml", string(archive.Files[len(archive.Files)-1].Data))
			if err != nil {
				t.Fatal(err)
			}
			got, err := loadArchive(archive)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, got, sameMeaning); diff != "" {
				t.Errorf("(-flat +parts):\n%s", diff)
			}
			if diff := cmp.Diff(want, thaw(t, got.Sources), sameMeaning); diff != "" {
				t.Errorf("(-flat +frozen):\n%s", diff)
			}
		})
	}
}

// thaw loads sources as a journal gives them back, with no file to read.
func thaw(t *testing.T, sources hats.Sources) *hats.Workflow {
	t.Helper()
	var stored hats.Sources
	text, _ := json.Marshal(sources)
	if err := json.Unmarshal(text, &stored); err != nil {
		t.Fatal(err)
	}
	w, err := hats.Load(stored, hats.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestAFrozenStockPartBeatsTheInstalledOne(t *testing.T) {
	w := thaw(t, hats.Sources{Files: []hats.File{
		{Role: hats.RoleHats, Name: "w.yml", Text: "{version: 1, hats: {a: {use: builtin:parts/baseline, triggers: [task.start]}}}"},
		{Role: hats.RoleImport, Name: "builtin:parts/baseline.yml", Importer: "w.yml", Text: "hats: {as_it_was: {publish: LOOP_COMPLETE}}"},
	}})
	if len(w.Hats) != 1 || w.Hats[0].ID != "as_it_was" {
		t.Errorf("the first of %d hats is %s", len(w.Hats), w.Hats[0].ID)
	}
}

const nightly = "{version: 1, name: nightly, hats: {builder: {triggers: [task.start], publishes: [LOOP_COMPLETE], instructions: Build.}}}"

func loadLayers(t *testing.T, user, project string, workflow hats.File) *hats.Workflow {
	t.Helper()
	workflow.Role = hats.RoleHats
	w, err := hats.Load(hats.Sources{Files: []hats.File{
		{Role: hats.RoleUser, Name: "config.yml", Text: user}, {Role: hats.RoleProject, Name: "ralph.yml", Text: project}, workflow,
	}}, hats.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestTheProjectsTuneBeatsTheUsers(t *testing.T) {
	const user = "tune: {w: {builder: {backend: {type: codex, model: gpt, args: [--oss]}, timeout: 7}}}"
	workflow := hats.File{Name: "hats/w.yml", Text: nightly}
	want := loadLayers(t, "{}", "tune: {w: {builder: {backend: claude, timeout: 7}}}", workflow)
	for _, name := range []string{"w", "Nightly", "builtin:nightly", "w.yml", "hats/w.yml"} {
		got := loadLayers(t, user, fmt.Sprintf("tune: {%q: {builder: {backend: claude}}}", name), workflow)
		if diff := cmp.Diff(want, got, sameMeaning); diff != "" {
			t.Errorf("as %s:\n%s", name, diff)
		}
	}
}

func TestADroppedHatIsPointedToATuneThatLoads(t *testing.T) {
	for _, test := range []struct{ id, text, want string }{
		{"builder", nightly, "tune.nightly.builder"},
		{"planner", nightly, "tune.WORKFLOW.planner"},
		{"builder", strings.Replace(nightly, "name: nightly, ", "", 1), "tune.WORKFLOW.builder"},
	} {
		w := loadLayers(t, "{}", "hats: {"+test.id+": {backend: codex}}", hats.File{Text: test.text})
		if len(w.Warnings) != 1 || !strings.HasSuffix(w.Warnings[0].Message, test.want) {
			t.Errorf("want %s, got %v", test.want, w.Warnings)
		}
	}
}

func TestPartsThatMultiplyAreRefused(t *testing.T) {
	for name, hatsOf := range map[string]string{
		"hats": `{this_a: {use: p%[1]d}, this_b: {use: p%[1]d}}`,
		"text": `{this: {use: p%d, with: {x: "${{ inputs.x }}${{ inputs.x }}"}}}`,
		"list": `{this: {use: p%d, with: {x: ["${{ inputs.x }}", "${{ inputs.x }}"]}}}`,
	} {
		load := func(depth int) error {
			main := hats.File{Role: hats.RoleHats, Name: "w.yml", Text: "{version: 1, hats: {a: {use: p0}}}"}
			_, err := hats.Load(hats.Sources{Files: []hats.File{main}}, hats.Options{Import: func(name string) (string, error) {
				var level int
				if _, err := fmt.Sscanf(name, "p%d.yml", &level); err != nil || level == depth {
					return "{inputs: {x: x}, hats: {this: {publish: LOOP_COMPLETE}}}", err
				}
				return "{inputs: {x: x}, hats: " + fmt.Sprintf(hatsOf, level+1) + "}", nil
			}})
			return err
		}
		if err := load(6); err != nil {
			t.Errorf("%s, six deep: %v", name, err)
		}
		if err := load(60); err == nil || !strings.Contains(err.Error(), "over the limit") {
			t.Errorf("%s, sixty deep: %.300v", name, err)
		}
	}
}
