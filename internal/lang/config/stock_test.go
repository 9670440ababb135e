package config_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/lang/config"
	"github.com/ralph/ralph/schema"
	"github.com/ralph/ralph/workflows"
)

func TestACopyStandsAloneAndMeansTheSame(t *testing.T) {
	for _, name := range slices.Concat(workflows.Names(), workflows.Parts()) {
		t.Run(name, func(t *testing.T) {
			const path = "my flows/a, b #1.yaml"
			dir := t.TempDir()
			copies, err := config.CopyStock(name, path)
			if err != nil {
				t.Fatal(err)
			}
			for _, f := range copies {
				testkit.Write(t, filepath.Join(dir, f.Name), f.Text, 0o644)
			}
			copied, err := config.Amend(hats.Sources{}, config.Request{Dir: dir, Hats: path, AllowUnsetParams: true})
			if err != nil {
				t.Fatal(err)
			}
			for _, f := range copied.Sources.Files {
				if strings.HasPrefix(f.Name, "builtin:") {
					t.Errorf("the copy still reads %s", f.Name)
				}
			}
			stock, _ := config.LoadStock(name)
			if diff := cmp.Diff(stock, copied, cmpopts.IgnoreTypes(hats.Position{}, hats.Sources{}, []hats.Setting{}),
				cmpopts.IgnoreUnexported(hats.Workflow{}, hats.Expr{}, schema.Payload{})); diff != "" {
				t.Error(diff)
			}
		})
	}
}
