package testfile

import (
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
)

// A Side is what a file does for the tests. It sees more than a [Role], which
// the red and green helpers are held to.
type Side int

// The sides.
const (
	Product Side = iota
	// Tests is a file that the runner takes tests from.
	Tests
	// Support is their helpers and data.
	Support
	// Steering decides which tests run, and how.
	Steering
)

var (
	steeringName = lazy.Compile(`^((vite|vitest|jest)\.([\w.-]+\.)?([cm]?[jt]s|json)|setupTests\.\w+|tests?[._-]setup\.\w+|\.mocharc.*|(site|user)customize\.py|phpunit\.(dist\.)?xml.*|\.rspec|(spec|rails)_helper\.rb|bunfig\.toml)$`)
	supportPath  = lazy.Compile(`(^|/)(__fixtures__|test[_-]?(data|utils?|helpers?))/|\.(snap|golden)$|(^|/)spec/.*\.rb$`)
	// Code in a folder of such a name may be the product's.
	dataPath   = lazy.Compile(`(^|/)(fixtures?|goldens?|expected|snapshots?|baselines?)/|(^|[/._-])(expected|golden)([._-][^/]*)?$|\.approved\.`)
	inTestdata = lazy.Compile(`(^|/)testdata/`)
)

// SideOf goes by the path. A file that [IsShared] is on that side only in part.
func SideOf(file string) Side {
	switch role := RoleOf(file); {
	case inTestdata().MatchString(file):
		return Support
	case role == Settings, role == Manifest, file == "pytest.py", steeringName().MatchString(path.Base(file)) && !NamedAsTest(file):
		return Steering
	case IsCollected(file), role == InlineTests:
		return Tests
	case role == Test, supportPath().MatchString(file), dataPath().MatchString(file) && !IsSource(file):
		return Support
	}
	return Product
}

// IsShared reports a file that holds the product, or its dependencies, as well.
func IsShared(file string) bool {
	role := RoleOf(file)
	return role == Manifest || role == InlineTests
}

// TestPart returns all that a file's text does for the tests.
func TestPart(file, text string) string {
	if IsShared(file) {
		_, text = split(file, text)
	}
	return text
}

// Splice gives a shared file the product of one version and the test part of another.
func Splice(file, product, tests string) string {
	product, _ = split(file, product)
	_, tests = split(file, tests)
	if path.Base(file) != "package.json" {
		return product + "\n" + tests
	}
	whole, part := readObject(product), readObject(tests)
	scripts := readObject(string(whole["scripts"]))
	maps.Copy(scripts, readObject(string(part["scripts"])))
	maps.Copy(whole, part)
	whole["scripts"] = json.RawMessage(scripts.String())
	return whole.String()
}

var cargoTestSection = lazy.Compile(`(?m)^\[\[test\]\].*\n(?:(?:[^\[\n].*)?\n)*`)

func split(file, text string) (product, tests string) {
	switch name := path.Base(file); {
	case name == "package.json":
		return splitPackage(text)
	case name == "Cargo.toml":
		return cut(cargoTestSection(), text)
	case strings.HasSuffix(name, "akefile"):
		return cut(testRecipe(), text)
	case path.Ext(name) == ".rs":
		return splitRust(text, rustTopMark())
	}
	return cut(runnerSection(), text)
}

func cut(part *regexp.Regexp, text string) (rest, parts string) {
	text += "\n"
	for _, found := range part.FindAllString(text, -1) {
		parts += strings.TrimSpace(found) + "\n"
	}
	return part.ReplaceAllString(text, ""), parts
}

func splitPackage(text string) (product, tests string) {
	whole := readObject(text)
	scripts := readObject(string(whole["scripts"]))
	part := whole.take(func(key string) bool { return key == "jest" || key == "mocha" || key == "ava" })
	if own := scripts.take(func(name string) bool { return strings.Contains(name, "test") }); len(own) > 0 {
		part["scripts"], whole["scripts"] = json.RawMessage(own.String()), json.RawMessage(scripts.String())
	}
	if len(part) == 0 {
		return text, ""
	}
	return whole.String(), part.String()
}

type object map[string]json.RawMessage

// readObject finds nothing in a text that is no JSON object.
func readObject(text string) object {
	o := object{}
	if json.Unmarshal([]byte(text), &o) != nil || o == nil {
		return object{}
	}
	return o
}

func (o object) take(pick func(key string) bool) object {
	taken := object{}
	for key, value := range o {
		if pick(key) {
			taken[key] = value
			delete(o, key)
		}
	}
	return taken
}

func (o object) String() string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(o) // its values were read as JSON
	return text.String()
}
