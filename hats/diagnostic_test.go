package hats_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/dev/testkit"
)

// TestDiagnostics loads the first file of each archive, as -H if it is named
// hats.yml, over any ralph.yml. It compares what is said with the last. UPDATE=1 rewrites that.
func TestDiagnostics(t *testing.T) {
	errs, _ := filepath.Glob("testdata/err/*.txtar")
	warnings, _ := filepath.Glob("testdata/warn/*.txtar")
	paths := slices.Concat(errs, warnings)
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			archive := txtar.Parse([]byte(testkit.Read(t, path)))
			w, err := loadArchive(archive)
			if failed := err != nil; failed != strings.Contains(path, "/err/") {
				t.Errorf("failed: %v", failed)
			}
			if err == nil {
				err = slices.Concat(w.Warnings, w.Notes)
			}
			want := &archive.Files[len(archive.Files)-1]
			if os.Getenv("UPDATE") != "" {
				want.Data = []byte(err.Error() + "\n")
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if diff := cmp.Diff(string(want.Data), err.Error()+"\n"); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func loadArchive(archive *txtar.Archive) (*hats.Workflow, error) {
	first := hats.File{Role: hats.RoleProject, Name: archive.Files[0].Name, Text: string(archive.Files[0].Data)}
	if filepath.Base(first.Name) == "hats.yml" {
		first.Role = hats.RoleHats
	}
	files := []hats.File{first}
	for _, f := range archive.Files[1:] {
		if f.Name == "ralph.yml" {
			files = append(files, hats.File{Role: hats.RoleProject, Name: f.Name, Text: string(f.Data)})
		}
	}
	return hats.Load(hats.Sources{Files: files}, hats.Options{
		Backends: hats.BuiltinBackends(),
		Import: func(name string) (string, error) {
			for _, f := range archive.Files {
				if f.Name == name {
					return string(f.Data), nil
				}
			}
			return "", fs.ErrNotExist
		},
	})
}

func TestLocate(t *testing.T) {
	w := parse(t, "event_loop:\n  max_iterations: 3\nhats:\n  a:\n    publishes: [x.y, z]\n    max_activations: 1\n")
	for path, want := range map[string]string{
		"event_loop max_iterations": "ralph.yml:2:3",
		"event_loop stall_limit":    "ralph.yml:1:1",
		"hats a publishes z":        "ralph.yml:5:22",
		"hats a max_activations":    "ralph.yml:6:5",
		"hats a default_publishes":  "ralph.yml:4:3",
		"core":                      "",
	} {
		equal(t, w.Locate(strings.Fields(path)...).String(), want)
	}
	d := w.Diagnose(hats.Warning, "budget", w.Locate("event_loop", "max_iterations"), "too few")
	equal(t, d.Render(), "ralph.yml:2:3: warning: too few [budget]\n  2 |   max_iterations: 3\n    |   ^")
}
