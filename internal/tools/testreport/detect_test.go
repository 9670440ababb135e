package testreport

import (
	"path/filepath"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
)

type folder map[string]string

func (f folder) write(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range f {
		testkit.Write(t, filepath.Join(dir, name), text, 0o755)
	}
	return dir
}

const (
	succeeds = "#!/bin/sh\nexit 0\n"
	fails    = "#!/bin/sh\nexit 1\n"
)

func TestDetect(t *testing.T) {
	t.Setenv("PATH", folder{"python3": fails, "yarn": succeeds}.write(t))
	for _, c := range []struct {
		want    string
		project folder
	}{
		{"", folder{"README.md": ""}},
		{"", folder{"package.json": `{"scripts":{"test":"echo \"Error: no test specified\" && exit 1"}}`}},
		{"", folder{"Makefile": "test := 1\n"}},
		{"go test ./...", folder{"go.mod": "", "Makefile": "test:\n"}},
		{"cargo test", folder{"Cargo.toml": "[package]"}},
		{"cargo test --workspace", folder{"Cargo.toml": "[workspace]"}},
		{"npm test", folder{"package.json": "\ufeff" + `{"scripts":{"test":"jest"}}`, "pnpm-lock.yaml": ""}},
		{"yarn test", folder{"package.json": `{"scripts":{"test":"jest"}}`, "yarn.lock": ""}},
		{"node --test", folder{"lib/a.test.mjs": ""}},
		{"make test", folder{"Makefile": "all:\r\ntest: all\r\n"}},
		{"python3 -m pytest", folder{"pytest.ini": ""}},
		{"python3 -m unittest discover", folder{"test_a.py": ""}},
		{"python3 -m unittest discover -s tests", folder{"tests/test_a.py": ""}},
		{".venv/bin/python -m pytest", folder{"test_a.py": "", ".venv/bin/python": succeeds}},
		{".venv/bin/python -m unittest discover", folder{"test_a.py": "", ".venv/bin/python": fails}},
	} {
		if got := Detect(c.project.write(t)); got != c.want {
			t.Errorf("Detect(%v) = %q, want %q", c.project, got, c.want)
		}
	}
}

func TestDetectFindsThePythonThatHasPytest(t *testing.T) {
	python := filepath.Join(folder{"python3": succeeds}.write(t), "python3")
	t.Setenv("PATH", folder{"python3": fails, "pytest": "#!" + python + "\n"}.write(t))
	if got, want := Detect(folder{"test_a.py": ""}.write(t)), python+" -m pytest"; got != want {
		t.Errorf("Detect = %q, want %q", got, want)
	}
}
