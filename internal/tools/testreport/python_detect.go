package testreport

import (
	"os/exec"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/lazy"
)

// pytestForDjango matches the ways to give pytest Django's settings, without which it cannot run those tests.
var pytestForDjango = lazy.Compile(`DJANGO_SETTINGS_MODULE|DJANGO_CONFIGURATION|--ds[= ]`)

// declaredPythonTest is for a project that names its runner, or is plainly Python's.
func (p project) declaredPythonTest() string {
	settings := p.read("pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini")
	setsUpPytest := p.has("pytest.ini", "conftest.py", "test*/conftest.py")
	switch {
	case strings.Contains(p.read("manage.py"), "django") && !setsUpPytest && !p.has("*/conftest.py") && !pytestForDjango().MatchString(settings):
		return p.python() + " manage.py test"
	case setsUpPytest || strings.Contains(settings, "pytest"):
		return firstOf(p.pytest, func() string { return p.python() + " -m pytest" })
	}
	return when(p.has("pyproject.toml", "setup.py"), p.loosePythonTest())
}

func (p project) loosePythonTest() string {
	if !p.has("test_*.py", "*_test.py", "*/test_*.py", "*/*_test.py", "*/*/test_*.py") {
		return ""
	}
	return firstOf(p.pytest, func() string {
		return p.python() + " -m unittest discover" + when(p.has("tests/test_*.py") && !p.has("tests/__init__.py"), " -s tests")
	})
}

// pytestExtra matches the name of an extra that lists pytest. uv installs none unasked.
var pytestExtra = lazy.Compile(`(?m)^\[project\.optional-dependencies\].*\n(?:(?:[^\[\n].*)?\n)*?([\w-]+) *= *\[(?:[^\]"']|"[^"]*"|'[^']*')*["']pytest`)

// environment returns the words that run a program among the project's dependencies, or "".
func (p project) environment() string {
	switch manifest := p.read("pyproject.toml"); {
	case p.has("uv.lock") && installed("uv"):
		if extra := pytestExtra().FindStringSubmatch(manifest); extra != nil {
			return "uv run --frozen --extra " + extra[1] + " "
		}
		return "uv run --frozen "
	case (p.has("poetry.lock") || strings.Contains(manifest, "[tool.poetry")) && installed("poetry"):
		return "poetry run "
	}
	return ""
}

func (p project) pythonTool(name string) string {
	if words := p.environment(); words != "" {
		return words + name
	}
	return p.own(".venv/bin/"+name, p.own("venv/bin/"+name, name))
}

// python prefers the project's own environment, which has its dependencies.
func (p project) python() string {
	if own := p.pythonTool("python"); own != "python" {
		return own
	}
	return "python3"
}

// pytest finds an interpreter that has pytest: the first on PATH may not. It
// goes through -m, which lets tests import from the project's folder.
func (p project) pytest() string {
	if p.environment() != "" {
		return when(strings.Contains(p.read("uv.lock", "poetry.lock"), `name = "pytest"`), p.python()+" -m pytest")
	}
	candidates := []string{p.python()}
	if p.python() == "python3" {
		candidates = append(candidates, "python", interpreterOf("pytest"))
	}
	for _, python := range candidates {
		if _, ok := p.ask(python, "-B", "-c", "import importlib.util as u, sys; sys.exit(not u.find_spec('pytest'))"); ok {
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
