package testreport

import (
	"path/filepath"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
)

type folder map[string]string

func (f folder) write(t *testing.T) string {
	t.Helper()
	return f.writeIn(t, t.TempDir())
}

func (f folder) writeIn(t *testing.T, dir string) string {
	t.Helper()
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
	t.Setenv("PATH", folder{"python3": fails, "yarn": succeeds, "bun": succeeds, "uv": succeeds, "poetry": succeeds}.write(t))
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

		{"bun run test", folder{"package.json": `{"scripts":{"test":"vitest"}}`, "bun.lockb": ""}},
		{"bun test", folder{"bun.lock": "", "src/a.test.ts": ""}},
		{"yarn test", folder{"package.json": `{"packageManager":"yarn@4.1.0","scripts":{"test":"jest"}}`}},
		{"node_modules/.bin/mocha", folder{"node_modules/.bin/mocha": "", "test/a.js": ""}},
		{"npm test -- --watch=false --watchAll=false", scripts(`"test":"jest --watchAll"`)},
		{"npm test -- --watchAll=false", scripts(`"test":"react-scripts test"`)},
		{"npm test -- --watch=false", scripts(`"test":"ng test"`)},
		{"npm test -- --run", scripts(`"test":"tsc && vitest --watch"`)},
		{"npm run test:ci", scripts(`"test":"npm run unit","unit":"jest --watch","test:ci":"jest"`)},
		{"npm run test:unit", scripts(`"test:unit":"vitest"`)},
		{"", scripts(`"test":"nodemon --exec mocha"`)},
		{"", scripts(`"test":"jest --watch && echo done"`)},
		{"npm test", scripts(`"test":"jest --watchAll=false --watchman","test:watch":"jest --watch"`)},
		{"npm test", scripts(`"test":"CI=true react-scripts test"`)},
		{"npm test", scripts(`"test":"mocha --watch-files src"`)},

		{"python3 manage.py test", folder{"manage.py": "import django", "shop/test_a.py": ""}},
		{"python3 -m pytest", folder{"manage.py": "import django", "setup.cfg": "[tool:pytest]\nDJANGO_SETTINGS_MODULE=s"}},
		{"python3 -m pytest", folder{"manage.py": "import django", "pyproject.toml": "[tool.pytest.ini_options]\naddopts = '--ds=config.test'"}},
		{"python3 -m pytest", folder{"pytest.ini": "", "package.json": `{"scripts":{"test:unit":"vitest"}}`}},
		{"poetry run python manage.py test", folder{"manage.py": "import django", "poetry.lock": ""}},
		{"poetry run python -m pytest", folder{"pyproject.toml": "[tool.poetry]", "poetry.lock": `name = "pytest"`, "tests/test_a.py": ""}},
		{"uv run --frozen python -m pytest", folder{"pyproject.toml": "[dependency-groups]\ndev = ['pytest']", "uv.lock": ""}},
		{"uv run --frozen --extra dev python -m pytest", folder{
			"pyproject.toml": "[project.optional-dependencies]\ndocs = ['sphinx']\ndev = [\n  'a[b]',\n  'pytest>=8',\n]", "uv.lock": "",
		}},

		{"mvn test", folder{"pom.xml": "", "scripts/test_release.py": ""}},
		{"./mvnw test", folder{"pom.xml": "", "mvnw": ""}},
		{"./gradlew test", folder{"settings.gradle.kts": "", "gradlew": ""}},
		{"dotnet test", folder{"A.csproj": ""}},
		{"dotnet test 'My App.sln'", folder{"My App.sln": "", "A.csproj": ""}},
		{"bundle exec rspec", folder{"Gemfile": "", "spec/models/a_spec.rb": ""}},
		{"vendor/bin/phpunit", folder{"composer.json": `{"require-dev":{"phpunit/phpunit":"11"}}`, "phpunit.xml": ""}},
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

func TestAWrapperThatIsNotExecutable(t *testing.T) {
	dir := folder{"build.gradle": ""}.write(t)
	testkit.Write(t, filepath.Join(dir, "gradlew"), succeeds, 0o644)
	if s, err := (Suite{}).Resolve(dir); err != nil || s != (Suite{Command: "bash gradlew test", Runner: "gradle"}) {
		t.Errorf("got %+v, %v", s, err)
	}
}

func scripts(json string) folder { return folder{"package.json": `{"scripts":{` + json + `}}`} }

func TestTheRunnerBehindAWrapper(t *testing.T) {
	for _, c := range []struct {
		command, want string
		project       folder
	}{
		{"npm test", "vitest", scripts(`"test":"run-s lint unit:*","lint":"eslint .","unit:a":"yarn inner","inner":"vitest"`)},
		{"npm test", "", scripts(`"test":"npm run again","again":"npm test","other":"jest"`)},
		{"npm test", "jest", folder{"package.json": `{"scripts":{"test":"turbo run test"}}`, "apps/a/package.json": `{"scripts":{"test":"jest"}}`}},
		{"make test", "rspec", folder{"Makefile": "test: lint unit\r\nlint unit: deps\r\n\trspec\r\nother:\r\n\tpytest\r\n"}},
		{"make test", "", folder{"Makefile": "test:\n\t./gradlew test\n", "build.gradle": ""}},
		{"make test", "go", folder{"go.mod": "", "Makefile": "test:\n\tpytest tools\n\tgo test ./...\n"}},
		{"pnpm test", "vitest", scripts(`"old":"jest","test:unit":"vitest run","test":"pnpm run '/^test:/'"`)},
		{"./check.sh", "go", folder{"go.mod": ""}},
	} {
		if got := project(c.project.write(t)).runnerBehind(c.command); got != c.want {
			t.Errorf("%s in %v: got %q, want %q", c.command, c.project, got, c.want)
		}
	}
}

func TestDetectLint(t *testing.T) {
	for _, c := range []struct {
		want    string
		project folder
	}{
		{"", folder{"go.mod": ""}},
		{"npm run lint", scripts(`"lint":"eslint . --fix-dry-run"`)},
		{"", scripts(`"lint":"npm run format","format":"prettier --write ."`)},
		{"npm run lint:check", scripts(`"lint":"eslint --fix .","lint:check":"eslint ."`)},
		{"", scripts(`"lint":"tsc --watch"`)},
		{"make lint", folder{"Makefile": "lint:\n\tgo vet ./...\n", ".golangci.yml": ""}},
		{"golangci-lint run", folder{"Makefile": "lint: fmt\nfmt:\n\tgofmt -s -w .\n", ".golangci.yml": ""}},
		{"", folder{"Makefile": "lint: fmt\n\tgo vet ./...\nfmt:\n\t$(GO) fmt ./...\n"}},
		{"", folder{"Makefile": "lint:\n\tisort --check . && black .\n"}},
		{"", folder{"Makefile": "lint:\n\tpre-commit run --all-files\n"}},
		{"", folder{"Makefile": "lint:\n\trubocop -A\n"}},
		{"make lint", folder{"Makefile": "lint:\n\tblack --check .\n\tcargo fmt --all -- --check\n\tgofmt -l .\n"}},
		{"cargo clippy --workspace", folder{"Cargo.toml": "[workspace]\n[workspace.lints.clippy]"}},
		{".venv/bin/ruff check --no-fix", folder{"pyproject.toml": "[tool.ruff.lint]", ".venv/bin/ruff": ""}},
		{"bundle exec rubocop", folder{"Gemfile": "", ".rubocop.yml": ""}},
		{"phpstan analyse", folder{"phpstan.neon.dist": ""}},
	} {
		if got := DetectLint(c.project.write(t)); got != c.want {
			t.Errorf("DetectLint(%v) = %q, want %q", c.project, got, c.want)
		}
	}
}
