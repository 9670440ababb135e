package testreport

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/lazy"
)

// Detect returns the shell command that runs the tests of the project in dir,
// or "" if it finds none.
func Detect(dir string) string {
	p := project(dir)
	for _, detect := range []func() string{p.goTest, p.cargoTest, p.scriptTest, p.pythonTest, p.nodeTest, p.makeTest} {
		if command := detect(); command != "" {
			return command
		}
	}
	return ""
}

// project is the folder of a project.
type project string

func (p project) has(patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return len(p.glob(pattern)) > 0 })
}

func (p project) glob(pattern string) []string {
	matches, _ := fs.Glob(os.DirFS(filepath.Clean(string(p))), pattern)
	return matches
}

// read returns a file's text, or "" if there is none.
func (p project) read(name string) string {
	text, _ := files.Read(filepath.Join(string(p), name), 8<<20)
	return text
}

func when(found bool, command string) string {
	if found {
		return command
	}
	return ""
}

func (p project) goTest() string    { return when(p.has("go.mod"), "go test ./...") }
func (p project) cargoTest() string { return when(p.has("Cargo.toml"), "cargo test"+p.cargoScope()) }

func (p project) cargoScope() string {
	return when(strings.Contains(p.read("Cargo.toml"), "[workspace]"), " --workspace")
}

// script returns the text of one of package.json's scripts.
func (p project) script(name string) string {
	return gjson.Get(p.read("package.json"), "scripts."+gjson.Escape(name)).String()
}

func (p project) scriptTest() string {
	script := p.script("test")
	switch {
	case script == "" || strings.Contains(script, "no test specified"):
		return ""
	case p.has("pnpm-lock.yaml") && installed("pnpm"):
		return "pnpm test"
	case p.has("yarn.lock") && installed("yarn"):
		return "yarn test"
	}
	return "npm test"
}

func (p project) nodeTest() string {
	switch {
	case p.has("node_modules/.bin/vitest"):
		return "node_modules/.bin/vitest run"
	case p.has("node_modules/.bin/jest"):
		return "node_modules/.bin/jest"
	}
	return when(p.has("*.test.*js", "*/*.test.*js", "test/*.*js"), "node --test")
}

var makeTarget = lazy.Compile(`(?m)^test\s*:([^=]|$)`)

func (p project) makeTest() string {
	return when(makeTarget().MatchString(p.read("GNUmakefile")+"\n"+p.read("Makefile")+"\n"+p.read("makefile")), "make test")
}

func (p project) pythonTest() string {
	wantsPytest := p.has("pytest.ini", "conftest.py", "test*/conftest.py") ||
		strings.Contains(p.read("pyproject.toml")+p.read("setup.cfg")+p.read("tox.ini"), "pytest")
	if !wantsPytest && !p.has("test_*.py", "*_test.py", "*/test_*.py", "*/*_test.py", "*/*/test_*.py") {
		return ""
	}
	if command := p.pytest(); command != "" {
		return command
	}
	if wantsPytest {
		return p.python() + " -m pytest"
	}
	if p.has("tests/test_*.py") && !p.has("tests/__init__.py") {
		return p.python() + " -m unittest discover -s tests"
	}
	return p.python() + " -m unittest discover"
}

// python prefers the project's own environment, which has its dependencies.
func (p project) python() string {
	for _, own := range []string{".venv/bin/python", "venv/bin/python"} {
		if p.has(own) {
			return own
		}
	}
	return "python3"
}

// pytest finds an interpreter that has pytest: the first on PATH may not. It
// goes through -m, which lets tests import from the project's folder.
func (p project) pytest() string {
	candidates := []string{p.python()}
	if p.python() == "python3" {
		candidates = append(candidates, "python", interpreterOf("pytest"))
	}
	for _, python := range candidates {
		probe := exec.Command(python, "-B", "-c", "import importlib.util as u, sys; sys.exit(not u.find_spec('pytest'))")
		probe.Dir = string(p)
		if probe.Run() == nil {
			return python + " -m pytest"
		}
	}
	return when(p.python() == "python3" && exec.Command("pytest", "--version").Run() == nil, "pytest")
}

var pythonShebang = lazy.Compile(`^#!\s*(/[\w./-]*python[\d.]*)\s`)

func interpreterOf(program string) string {
	path, _ := exec.LookPath(program)
	script, _ := files.Read(path, 1<<20)
	if match := pythonShebang().FindStringSubmatch(script); match != nil {
		return match[1]
	}
	return ""
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
