package proof

import (
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/text/lazy"
)

// A role is the part that a file plays in testing.
type role int

const (
	codeFile    role = iota
	testFile         // tests, and their data
	inlineTests      // code that may hold tests as well
	settings         // all of it steers the runner
	manifest         // needed to build, and a part of it may steer the runner
)

var (
	testName     = lazy.Compile(`(^|/)(test_[^/]*\.(py|c|cc|cpp|rb|sh|lua)|tests?\.(py|rs|[cm]?[jt]s)|[^/]*(_test|[._]spec|\.test|-test)\.(go|py|rs|rb|exs|dart|c|cc|cpp|sh|lua|[cm]?[jt]sx?)|[^/]*Tests?\.(java|kt|cs|php|swift|scala))$`)
	testFolder   = lazy.Compile(`(^|/)(tests?|__tests__|__snapshots__|__mocks__|testdata)/`)
	settingsName = lazy.Compile(`^(conftest\.py|\.?pytest\.(ini|toml)|(jest|vitest)\.(config|setup|workspace)\.\w+)$`)
	manifestName = lazy.Compile(`^(go\.(mod|sum|work)|Cargo\.(toml|lock)|package\.json|tsconfig\.json|pyproject\.toml|setup\.cfg|tox\.ini|(GNUm|M|m)akefile|pom\.xml|build\.gradle(\.kts)?)$`)
	// generated matches what tools leave behind in a project that ignores nothing.
	generated = lazy.Compile(`(^|/)(__pycache__|\.pytest_cache|node_modules|\.?venv|\.ralph)/|^target/`)
	proseName = lazy.Compile(`(?i)\.(md|mdx|markdown|rst|txt|adoc)$`)
)

func namedAsTest(file string) bool { return testName().MatchString(file) }
func isProse(file string) bool     { return proseName().MatchString(file) }

func roleOf(file string) role {
	switch name := path.Base(file); {
	case settingsName().MatchString(name), strings.HasSuffix(file, ".cargo/config.toml"):
		return settings
	case namedAsTest(file), testFolder().MatchString(file):
		return testFile
	case manifestName().MatchString(name):
		return manifest
	case path.Ext(file) == ".rs":
		return inlineTests
	}
	return codeFile
}

var (
	runnerSection = lazy.Compile(`(?m)^\[(tool[.:])?pytest.*\n(?:(?:[^\[\n].*)?\n)*`)
	testRecipe    = lazy.Compile(`(?m)^test\s*:.*\n(?:\t.*\n)*`)
)

// guarded returns the part of a file's text that a proof rests on.
func guarded(file, text string) string {
	switch role := roleOf(file); {
	case role == codeFile:
		return ""
	case role == inlineTests:
		_, tests := splitRust(text)
		return tests
	case role != manifest:
		return text
	case path.Base(file) == "package.json":
		var parts []string
		for _, value := range gjson.GetMany(text, "scripts.pretest", "scripts.test", "scripts.posttest", "jest|@ugly") {
			parts = append(parts, value.Raw)
		}
		return strings.TrimSpace(strings.Join(parts, "\n"))
	}
	text += "\n"
	return strings.TrimSpace(strings.Join(runnerSection().FindAllString(text, -1), "") + testRecipe().FindString(text))
}

var (
	rustTestMark = lazy.Compile(`^\s*#\[(cfg\((all\()?test\b|(\w+::)?test\b)`)
	rustNoise    = lazy.Compile(`(?s)r#+".*?"#+|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|//[^\n]*|/\*.*?\*/`)
)

// splitRust parts the items that are marked as tests from the rest. Lines of
// tests stay in code as blank ones, so that the others keep their numbers.
func splitRust(text string) (code, tests string) {
	bare := strings.Split(rustNoise().ReplaceAllStringFunc(text, func(noise string) string {
		return strings.Repeat("\n", strings.Count(noise, "\n"))
	}), "\n")
	lines := strings.Split(text, "\n")
	var found strings.Builder
	inside, depth := false, 0
	for i, line := range bare {
		if inside = inside || rustTestMark().MatchString(line); !inside {
			continue
		}
		found.WriteString(lines[i] + "\n")
		lines[i] = ""
		depth += strings.Count(line, "{") - strings.Count(line, "}")
		inside = depth > 0 || !strings.ContainsAny(line, "};")
	}
	return strings.Join(lines, "\n"), found.String()
}
