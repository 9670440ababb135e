package config_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/lang/config"
	"github.com/ralph/ralph/workflows"
)

type files map[string]string

// project makes a folder with the files, whose home/ is the home folder.
func project(t *testing.T, contents files) string {
	dir := t.TempDir()
	write(t, dir, contents)
	return dir
}

func write(t *testing.T, dir string, contents files) {
	for name, text := range contents {
		testkit.Write(t, filepath.Join(dir, name), text, 0o644)
	}
}

func TestFindsFiles(t *testing.T) {
	for _, c := range []struct {
		about, env, name, notice string
		files                    files
		request                  config.Request
	}{
		{about: "none"},
		{about: "user", files: files{"home/.ralph/config.yml": "name: u"}, name: "u"},
		{about: "user file of comments", files: files{"home/.ralph/config.yml": "# name: u"}},
		{about: "project over user", files: files{"home/.ralph/config.yml": "name: u", ".ralph/ralph.yaml": "name: p"}, name: "p"},
		{about: "root first", files: files{"ralph.yml": "name: a", ".ralph/ralph.yml": "name: b"}, name: "a", notice: "not .ralph/ralph.yml"},
		{about: "variable", env: "e.yml", files: files{"ralph.yml": "name: a", "e.yml": "name: e"}, name: "e"},
		{about: "flag", env: "gone.yml", files: files{"c.yml": "name: c"}, request: config.Request{Configs: []string{"c.yml"}}, name: "c"},
		{about: "two files", files: files{"c.yml": "name: c"}, request: config.Request{Configs: []string{"c.yml", "d.yml"}}, name: "c", notice: "d.yml"},
		{about: "override alone", files: files{"ralph.yml": "name: a"}, request: config.Request{Configs: []string{"core.specs_dir=x"}}, name: "a"},
		{about: "file with =", files: files{"a=b.yml": "name: a"}, request: config.Request{Configs: []string{"a=b.yml"}}, name: "a"},
		{about: "BOM and CRLF", files: files{"ralph.yml": "\ufeffname: é\r\ndescription: x\r\n"}, name: "é"},
		{about: "hats path", files: files{"hats/x.yml": "name: a", ".ralph/hats/x.yml": "name: b"}, request: config.Request{Hats: "hats/x.yml"}, name: "a"},
		{about: "hats under .ralph", files: files{".ralph/hats/greenfield.yml": "name: b"}, request: config.Request{Hats: "hats/greenfield.yml"}, name: "b"},
		{about: "builtin", request: config.Request{Hats: "builtin:greenfield"}, name: "greenfield"},
		{about: "stock fallback", request: config.Request{Hats: "./hats/greenfield.yml"}, name: "greenfield", notice: "builtin:greenfield"},
	} {
		t.Run(c.about, func(t *testing.T) {
			var notices string
			c.request.Dir, c.request.Notify = project(t, c.files), func(notice string) { notices += notice }
			c.request.Home, c.request.Default = filepath.Join(c.request.Dir, "home"), c.env
			w, err := config.Load(c.request)
			if err != nil {
				t.Fatal(err)
			}
			if w.Name != c.name || !strings.Contains(notices, c.notice) || c.notice == "" && notices != "" {
				t.Errorf("loaded %q with notice %q, want %q with %q", w.Name, notices, c.name, c.notice)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	dir := project(t, files{
		"preset/topology.toml": "", ".ralph/hats/mine.yml": "{}", "big.yml": strings.Repeat("#", 4<<20+1),
		"importer.yml": "hats: {a: {import: gone.yml}}",
	})
	for want, request := range map[string]config.Request{
		"-c: there is no file gone.yml":            {Configs: []string{"gone.yml"}},
		"-c: ralph loads nothing from a URL":       {Configs: []string{"https://example.invalid/r.yml?a=b"}},
		"-H: ralph loads nothing from a URL":       {Hats: "https://example.invalid/r.yml"},
		"pass it with -H":                          {Configs: []string{"builtin:greenfield"}},
		"big.yml":                                  {Configs: []string{"big.yml"}},
		`did you mean "max_iterations"?`:           {Configs: []string{"event_loop.max_iteration=3"}},
		`did you mean "greenfield"?`:               {Hats: "builtin:greenfeld"},
		"did you mean builtin:greenfield?":         {Hats: "elsewhere/greenfield.yml"},
		"did you mean .ralph/hats/mine.yml?":       {Hats: "mine"},
		"TOML presets are not supported":           {Hats: "preset"},
		"importer.yml:1:20: error: cannot import ": {Hats: "importer.yml"},
		"--param tries=VALUE":                      {Params: []string{"tries"}},
		`-b: error: unknown backend "cluade"`:      {Overrides: []hats.Override{{Key: "cli.backend", Value: "cluade", Origin: "-b"}}},
	} {
		request.Dir = dir
		if _, err := config.Load(request); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAmendReadsOnlyWhatIsNamedAgain(t *testing.T) {
	dir := project(t, files{
		"ralph.yml":        "event_loop: {max_cost_usd: 1}",
		"flow/hats.yml":    "params: {a: 1, b: 1}\nhats: {one: {import: lib/one.yml}}",
		"flow/lib/one.yml": "name: old",
	})
	first, err := config.Load(config.Request{
		Dir: dir, Hats: "flow/hats.yml", Configs: []string{"max_iterations=3"}, Params: []string{"a=2", "b=2"}, Args: []string{"-x"},
	})
	if err != nil {
		t.Fatal(err)
	}
	write(t, dir, files{"ralph.yml": "event_loop: {max_cost_usd: 9}", "flow/lib/one.yml": "name: new"})
	check := func(r config.Request, want ...any) {
		t.Helper()
		r.Dir = dir
		w, err := config.Amend(first.Sources, r)
		if err != nil {
			t.Fatal(err)
		}
		got := []any{w.Loop.MaxIterations, w.Loop.MaxCostUSD, w.Hats[0].Name, w.Params[0].Value, w.Params[1].Value, w.Sources.Args[0]}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
	check(config.Request{
		Overrides: []hats.Override{{Key: "event_loop.max_iterations", Value: "7"}}, Params: []string{"b=3"}, Args: []string{"-y"},
	}, 7, 1.0, "old", 2, 3, "-y")
	check(config.Request{Configs: []string{"ralph.yml"}}, 3, 9.0, "old", 2, 2, "-x")
	check(config.Request{Hats: "flow/hats.yml"}, 3, 1.0, "new", 2, 2, "-x")
	check(config.Request{}, 3, 1.0, "old", 2, 2, "-x")
}

func TestStockWorkflowsLoadCleanly(t *testing.T) {
	dir := project(t, nil)
	for _, name := range workflows.Names() {
		w, err := config.Load(config.Request{Dir: dir, Hats: "builtin:" + name, AllowUnsetParams: true})
		if err != nil {
			t.Error(err)
		} else if w.Version != 1 || len(w.Warnings) > 0 {
			t.Errorf("%s: version %d\n%v", name, w.Version, w.Warnings)
		}
	}
}
