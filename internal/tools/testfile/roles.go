// Package testfile reads a project's files for the part that they play in
// testing: which are tests, which steer the runner, and what tests they hold.
package testfile

import (
	"path"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/text/lazy"
)

// A Role is the part that a file plays in testing.
type Role int

// The roles.
const (
	Code        Role = iota
	Test             // tests, and their data
	InlineTests      // code that may hold tests as well
	Settings         // all of it steers the runner
	Manifest         // needed to build, and a part of it may steer the runner
)

var (
	testName     = lazy.Compile(`(^|/)(test_[^/]*\.(py|c|cc|cpp|rb|sh|lua)|tests?\.(py|rs|[cm]?[jt]s)|[^/]*(_test|[._]spec|\.test|-test)\.(go|py|rs|rb|exs|dart|c|cc|cpp|sh|lua|[cm]?[jt]sx?)|[^/]*Tests?\.(java|kt|cs|php|swift|scala))$`)
	testFolder   = lazy.Compile(`(^|/)(tests?|__tests__|__snapshots__|__mocks__|testdata)/`)
	testByFolder = lazy.Compile(`(^|/)(__tests__/.*|test/[^/]*)\.[cm]?[jt]sx?$|(^|/)tests/[^/]*\.rs$`)
	settingsName = lazy.Compile(`^(conftest\.py|\.?pytest\.(ini|toml)|(jest|vitest)\.(config|setup|workspace)\.\w+)$`)
	manifestName = lazy.Compile(`^(go\.(mod|sum|work)|Cargo\.(toml|lock)|package\.json|tsconfig\.json|pyproject\.toml|setup\.cfg|tox\.ini|(GNUm|M|m)akefile|pom\.xml|build\.gradle(\.kts)?)$`)
	generated    = lazy.Compile(`(^|/)(__pycache__|\.pytest_cache|node_modules|\.?venv|\.ralph)/|^target/`)
	proseName    = lazy.Compile(`(?i)\.(md|mdx|markdown|rst|txt|adoc)$`)
)

// NamedAsTest reports a file that runners take for tests by its name.
func NamedAsTest(file string) bool { return testName().MatchString(file) }

// IsCollected adds the files that Jest and node take for tests by their folder.
func IsCollected(file string) bool { return NamedAsTest(file) || testByFolder().MatchString(file) }

// IsProse reports a file that is written for people.
func IsProse(file string) bool { return proseName().MatchString(file) }

// IsGenerated reports what tools leave behind in a project that ignores nothing.
func IsGenerated(file string) bool { return generated().MatchString(file) }

// Below takes paths from the top of a repository. It returns those under a project's
// prefix that could be part of a change, without the prefix.
func Below(prefix string, paths []string) (files []string) {
	for _, path := range paths {
		if file, inside := strings.CutPrefix(path, prefix); inside && !IsGenerated(file) {
			files = append(files, file)
		}
	}
	return files
}

// RoleOf goes by the path alone.
func RoleOf(file string) Role {
	switch name := path.Base(file); {
	case settingsName().MatchString(name), strings.HasSuffix(file, ".cargo/config.toml"):
		return Settings
	case NamedAsTest(file), testFolder().MatchString(file):
		return Test
	case manifestName().MatchString(name):
		return Manifest
	case path.Ext(file) == ".rs":
		return InlineTests
	}
	return Code
}

var (
	runnerSection = lazy.Compile(`(?m)^\[(tool[.:])?pytest.*\n(?:(?:[^\[\n].*)?\n)*`)
	testRecipe    = lazy.Compile(`(?m)^test\s*:.*\n(?:\t.*\n)*`)
)

// Guarded returns the part of a file's text that a proof rests on.
func Guarded(file, text string) string {
	switch role := RoleOf(file); {
	case role == Code:
		return ""
	case role == InlineTests:
		_, tests := SplitRust(text)
		return tests
	case role != Manifest:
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
	// An item at the top level means the same anywhere in its file.
	rustTopMark = lazy.Compile(`^#\[(cfg\((all\()?test\b|(\w+::)?test\b)`)
	rustNoise   = lazy.Compile(`(?s)r#+".*?"#+|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|//[^\n]*|/\*.*?\*/`)
)

// SplitRust parts the items that are marked as tests from the rest. Lines of
// tests stay in code as blank ones, so that the others keep their numbers.
func SplitRust(text string) (code, tests string) { return splitRust(text, rustTestMark()) }

func splitRust(text string, mark *regexp.Regexp) (code, tests string) {
	bare := strings.Split(rustNoise().ReplaceAllStringFunc(text, func(noise string) string {
		return strings.Repeat("\n", strings.Count(noise, "\n"))
	}), "\n")
	lines := strings.Split(text, "\n")
	var found strings.Builder
	inside, depth := false, 0
	for i, line := range bare {
		if inside = inside || mark.MatchString(line); !inside {
			continue
		}
		found.WriteString(lines[i] + "\n")
		lines[i] = ""
		depth += strings.Count(line, "{") - strings.Count(line, "}")
		inside = depth > 0 || !strings.ContainsAny(line, "};")
	}
	return strings.Join(lines, "\n"), found.String()
}
